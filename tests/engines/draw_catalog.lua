-- A LÖVE game that fills messages through atlas.text.lua, and saves their texts and images. See support/catalogs.py.
function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

local job = love.filesystem.load("job.lua")()
local text = love.filesystem.load("atlas.text.lua")()
local font = love.graphics.newFont("atlas.fnt")
local output = assert(io.open(love.filesystem.getSource() .. "/output.bin", "wb"))

local function write_record(bytes) output:write(love.data.pack("string", "<s4", bytes)) end

-- What a game's markup renderer and strftime would do.
local function replace_markup(message, is_date)
  for _, tag in ipairs(job.tags) do message = message:gsub("</?" .. tag .. "%f[ >][^>]*>", "") end
  return is_date and message:gsub("%%[-_^0EO]*%a", "12") or message
end

local lines = {}
for _, call in ipairs(job.calls) do
  local message = call.count and text.plural(call.id, call.count, unpack(call.values)) or
                  text.get(call.id, unpack(call.values))
  message = replace_markup(message, call.is_date)
  write_record(message)
  for line in (message .. "\n"):gmatch("(.-)\n") do lines[#lines + 1] = line end
end

for first = 1, job.draws and #lines or 0, job.rows_per_image do
  local last, width = math.min(first + job.rows_per_image - 1, #lines), 0
  for index = first, last do width = math.max(width, font:getWidth(lines[index])) end
  local canvas = love.graphics.newCanvas(width - width % 4 + 36, job.rows_per_image * job.row_height, {format = "r8"})
  canvas:renderTo(function()
    for index = first, last do
      love.graphics.print(lines[index], font, 16, (index - first) * job.row_height + job.baseline - font:getBaseline())
    end
  end)
  local image = canvas:newImageData()
  write_record(image:getString())
  image:release()
  canvas:release()
end
output:close()
love.event.quit()
