-- Arguments: the body that each response must have, and the milliseconds to pause before each request.
-- With none, wrk runs at full speed and calls no Lua.

local threads = {}

function setup(thread)
  table.insert(threads, thread)
end

wrong = 0

function init(args)
  if args[1] == nil then return end
  local pause = tonumber(args[2])
  response = function(_, _, body)
    if body ~= args[1] then wrong = wrong + 1 end
  end
  delay = function() return pause end
end

function done(summary, latency)
  local errors = summary.errors
  local failed = errors.connect + errors.read + errors.write + errors.status + errors.timeout
  for _, thread in ipairs(threads) do failed = failed + thread:get("wrong") end
  local format = 'result {"requests":%d,"duration":%d,"p99":%d,"failed":%d}\n'
  io.write(format:format(summary.requests, summary.duration, latency:percentile(99), failed))
end
