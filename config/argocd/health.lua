-- Argo CD's health check for every Watchbill kind. It needs none of Lua's libraries, which Argo CD turns off.
local status = obj.status or {}
local conditions = {}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end
local ready = conditions.Ready

if status.outcome == "suspended" then
  return { status = "Suspended", message = (conditions.Suspended or {}).message }
end
if status.outcome == "observing" then
  return { status = "Suspended", message = (conditions.ObserveOnly or {}).message }
end
if ready == nil or status.observedGeneration ~= obj.metadata.generation then
  return { status = "Progressing", message = "waiting for Watchbill to read this generation" }
end
if ready.status == "True" then
  return { status = "Healthy", message = ready.message }
end
if status.outcome == "terminal" or status.outcome == "retry" or ready.reason == "OutputFailed" then
  return { status = "Degraded", message = ready.message }
end
return { status = "Progressing", message = ready.message }
