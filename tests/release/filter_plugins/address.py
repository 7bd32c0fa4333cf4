"""A Bundle plugin as a user would write it from docs/bundle-plugins.md. It reads every documented key."""


def address(request):
    service = request["dependencies"][request["spec"]["service"]]["actual"]
    host = f"{service['metadata']['name']}.{request['namespace']}.svc"
    first_host = request["actual"]["data"]["firstHost"] if request["actual"] else host
    return {"apiVersion": "v1", "kind": "ConfigMap", "data": {"host": host, "firstHost": first_host}}


class FilterModule:
    def filters(self):
        return {"address": address}
