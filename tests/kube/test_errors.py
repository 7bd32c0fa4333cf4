import pytest

from ansible_collections.watchbill.operator.plugins.module_utils.kube.errors import ApiError
from tests.support.kube import config_map


@pytest.mark.parametrize(
    ("code", "detail", "expected"),
    [
        (0, "no answer", ("retry", "ApiError", False)),
        (429, "slow down", ("retry", "ApiError", False)),
        (500, "etcd is away", ("retry", "ApiError", False)),
        (403, "exceeded quota", ("retry", "Forbidden", True)),
        (400, 'admission webhook "w" denied the request', ("retry", "Forbidden", True)),
        (422, "ValidatingAdmissionPolicy 'p' denied request", ("retry", "Forbidden", True)),
        (413, "too large", ("terminal", "Rejected", False)),
    ],
)
def test_an_error_says_what_happens_next(code, detail, expected):
    problem = ApiError(code, detail, "apply it").problem
    assert (problem.outcome, problem.reason, problem.slow) == expected
    assert problem.message == f"cannot apply it: {detail}"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"data": {"a": 1}}, ("terminal", "Rejected", False)),
        ({"unknown": "field"}, ("terminal", "Rejected", False)),
        ({"binaryData": {"a": "not base64!"}}, ("terminal", "Rejected", False)),
        ({"data": {"a b": "c"}}, ("terminal", "Rejected", False)),
        ({"metadata": {"name": "c", "namespace": "absent"}}, ("retry", "ApiError", True)),
    ],
)
def test_the_servers_own_refusals_are_classed(kube, fields, expected):
    with pytest.raises(ApiError) as raised:
        kube.cluster.apply(config_map("c", namespace=kube.namespace) | fields)
    problem = raised.value.problem
    assert (problem.outcome, problem.reason, problem.slow) == expected


@pytest.mark.parametrize(
    "dump", ['{"spec":{"containers":[{"args":["a: b"],"name":"%s"}]}}', 'core.PodTemplateSpec{Name:"%s", Spec:nil}']
)
def test_a_refusal_keeps_each_field_and_rule_and_leaves_out_the_dump_of_the_object(dump):
    told = "Job.batch is invalid: [spec.template: Invalid value: %s: field is immutable, spec.x: Required value]"
    assert str(ApiError(422, told % (dump % ("x" * 200)), "apply it")) == f"cannot apply it: {told % '{...}'}"
