"""What a result says, in plain sentences that cite its cells."""
