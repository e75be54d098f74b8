"""A visitor who uses the HTTP API with a token of their own."""

import httpx


class Visitor(httpx.Client):
    def __init__(self, url, token=None):
        super().__init__(base_url=f"{url}/api/v1", timeout=150)
        self.token = token or self.post("/tokens").json()["token"]
        self.headers["Authorization"] = f"Bearer {self.token}"

    def conversation(self, *files):
        conversation = self.post("/conversations").raise_for_status().json()["id"]
        for file in files:
            sent = {"file": (file.name, file.read_bytes())}
            self.post(f"/conversations/{conversation}/files", files=sent).raise_for_status()
        return conversation

    def start(self, question, conversation=None, **options):
        path = f"/conversations/{conversation or self.conversation()}/runs"
        return self.post(path, json={"question": question, **options})

    def finished(self, run):
        return self.get(f"/runs/{run}", params={"wait": 120}).raise_for_status().json()

    def ask(self, question, conversation=None, **options):
        return self.finished(self.start(question, conversation, **options).json()["run"])
