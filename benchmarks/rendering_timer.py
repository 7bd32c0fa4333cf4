"""Times the renderer of the tree in the working directory. Each line of input is a batch of requests, as JSON texts."""

import importlib
import json
import sys
import time


def serve() -> None:
    sys.path.insert(0, ".")
    worker = importlib.import_module("plugins.module_utils.template.worker")
    for line in sys.stdin:
        requests = json.loads(line)
        started = time.process_time()
        results = [json.dumps(worker._prepare(json.loads(request))()) for request in requests]
        print(json.dumps([time.process_time() - started, results]), flush=True)


if __name__ == "__main__":
    serve()
