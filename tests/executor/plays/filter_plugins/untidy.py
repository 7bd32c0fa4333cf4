import os


def set_in_environment(name):
    os.environ[name] = "yes"
    return name


class FilterModule:
    def filters(self):
        return {"set_in_environment": set_in_environment}
