"""The four roles, each in a crew form and a built-in form, and the model client."""
