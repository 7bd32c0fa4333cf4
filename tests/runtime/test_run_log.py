from watchbill.executor.base import Result
from watchbill.runtime.reconciler import log_fields


def fields_after(report):
    result = Result()
    result.note_task(report | {"outcome": "retry", "msg": "it failed"}, failed=True)
    return log_fields(result)


def test_the_traceback_of_an_internal_error_reaches_the_log():
    assert fields_after({"reason": "InternalError", "traceback": "Traceback ..."})["traceback"] == "Traceback ..."
    assert fields_after({"reason": "ApiError"}) == {"outcome": "retry", "reason": "ApiError", "message": "it failed"}
