SEEN = []


def whose(text):
    SEEN.append(text)
    return f"first {text} {len(SEEN)}"


class FilterModule:
    def filters(self):
        return {"whose": whose}
