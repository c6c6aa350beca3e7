-- For wrk: sends the requests of a file in rotation. A line is a path, or a path, a space and a body to POST.
local requests, last = {}, 0

local function next_request()
  last = last % #requests + 1
  return requests[last]
end

function init(arguments)
  for line in io.lines(arguments[1]) do
    local path, body = line:match("^(%S+) (.+)$")
    wrk.method, wrk.path, wrk.body = body and "POST" or "GET", path or line, body
    requests[#requests + 1] = wrk.format()
  end
  -- Without request() wrk repeats the last one by itself, which leaves more of the processor to the server.
  if #requests > 1 then request = next_request end
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do failed = failed + count end
  print(string.format("%d %d %d %d", summary.requests, summary.duration, latency:percentile(99), failed))
end
