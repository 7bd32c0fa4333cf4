from jinja2 import pass_environment


class FilterModule:
    def filters(self):
        return {"whose": pass_environment(lambda _, text: f"second {text}")}
