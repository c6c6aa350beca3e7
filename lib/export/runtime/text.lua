-- The texts of one atlas, written by fontbake. It needs Lua 5.1 or later, and no library.
--
--   text.get(id, ...)                The text, with its arguments filled in. An unknown id is returned as the text.
--   text.plural(id, count, ...)      The same for the plural form that count selects. count is the default argument.
--   text.ordinal(id, count, ...)     The same for ICU's selectordinal.
--   text.has(id)                     Whether the id has a text or plural forms.
--   text.format(message, ...)        Fills in arguments: values in order, or one table of values by name and number.
--   text.wrap(message, width, font)  Breaks lines in reading order. font is optional.
--   text.language, text.direction    A BCP 47 tag, and "ltr" or "rtl".

local CHARACTER = "[^\128-\191][\128-\191]*"

local function to_set(characters)
  local set = {}
  for character in characters:gmatch(CHARACTER) do set[character] = true end
  return set
end

-- Plural rules

local function to_integer(condition) return condition and 1 or 0 end

local OPERATORS = {
  ["||"] = function(a, b) return to_integer(a ~= 0 or b ~= 0) end,
  ["&&"] = function(a, b) return to_integer(a ~= 0 and b ~= 0) end,
  ["=="] = function(a, b) return to_integer(a == b) end,
  ["!="] = function(a, b) return to_integer(a ~= b) end,
  ["<="] = function(a, b) return to_integer(a <= b) end,
  [">="] = function(a, b) return to_integer(a >= b) end,
  ["<"] = function(a, b) return to_integer(a < b) end,
  [">"] = function(a, b) return to_integer(a > b) end,
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return b == 0 and 0 or math.floor(a / b) end,
  ["%"] = function(a, b) return b == 0 and 0 or a % b end,
}

-- Evaluates a gettext plural expression in postfix notation.
local function evaluate_postfix(tokens, n)
  local stack = {}
  for _, token in ipairs(tokens) do
    local value = token == "n" and n or token
    if token == "!" then
      value = to_integer(table.remove(stack) == 0)
    elseif token == "?" then
      local if_false = table.remove(stack)
      local if_true = table.remove(stack)
      value = table.remove(stack) ~= 0 and if_true or if_false
    elseif OPERATORS[token] then
      local right = table.remove(stack)
      value = OPERATORS[token](table.remove(stack), right)
    end
    stack[#stack + 1] = value
  end
  return stack[1]
end

local function to_text(value)
  return type(value) == "number" and string.format("%.14g", value) or tostring(value)
end

-- The operands of UTS #35. A count given as a string, such as "1.50", keeps its trailing zeros.
local function get_operands(count)
  local n, fraction = math.abs(tonumber(count)), to_text(count):match("%.(%d+)$") or ""
  local trimmed = fraction:gsub("0+$", "")
  return {n = n, i = math.floor(n), v = #fraction, w = #trimmed, f = tonumber(fraction) or 0,
          t = tonumber(trimmed) or 0}
end

-- A relation is {operand, modulus or 0, whether it is negated, low, high, low, high, ...}.
local function matches_relation(relation, operands)
  local value, is_in_range = operands[relation[1]] or 0, false
  if relation[2] > 0 then value = value % relation[2] end
  for index = 4, #relation, 2 do
    is_in_range = is_in_range or (value % 1 == 0 and value >= relation[index] and value <= relation[index + 1])
  end
  return is_in_range ~= relation[3]
end

-- Returns the CLDR category of count, and the category's index from 0.
local function select_category(rules, count)
  local operands = get_operands(count)
  for index, rule in ipairs(rules) do
    for _, relations in ipairs(rule.alternatives) do
      local matches = true
      for _, relation in ipairs(relations) do matches = matches and matches_relation(relation, operands) end
      if matches then return rule.category, index - 1 end
    end
  end
  return "other", #rules
end

-- Arguments

-- Placeholders with a name or number, and the index that their first argument has.
local KEYED_PLACEHOLDERS = {
  {"^{{ *([%w_.]+) *}}", 0}, {"^[$%%]?{ *%$?([%w_.#]*) *}", 0}, {"^{ *([%w_.]*) *[:,!][^{}]*}", 0},
  {"^[$@](%d)", 1}, {"^%$([%a_][%w_]*)", 1},
}
local INTEGER_CONVERSIONS = {d = "d", i = "d", u = "d", o = "o", x = "x", X = "X"}

local function take_argument(state, key, first_index)
  if key == "" then
    state.position = state.position + 1
    return state.values[state.position]
  end
  local value = state.values[key]
  if value == nil and key:find("^%d+$") then value = state.values[tonumber(key) + 1 - first_index] end
  if value == nil then return state.default end
  return value
end

-- Reads a printf width or precision: digits, * or *2$. Returns it, or nil, and the index after it.
local function read_length(state, message, start)
  local key, stop = message:match("^%*(%d+)%$()", start)
  if not key then key, stop = message:match("^%*()", start) and "", start + 1 end
  if key then return tonumber(take_argument(state, key, 1)), stop end
  key, stop = message:match("^(%d*)()", start)
  return tonumber(key), stop
end

local function convert_value(value, flags, width, precision, conversion)
  local number, text = tonumber(value), to_text(value)
  local is_numeric = number and (INTEGER_CONVERSIONS[conversion] or conversion:find("[eEfFgG]"))
  if is_numeric then
    local prefix = (flags:find("+", 1, true) and "%+" or "%") .. (precision and "." .. math.min(precision, 99) or "")
    if INTEGER_CONVERSIONS[conversion] then number = number < 0 and math.ceil(number) or math.floor(number) end
    text = string.format(prefix .. (INTEGER_CONVERSIONS[conversion] or conversion:gsub("F", "f")), number)
  elseif conversion == "c" and type(value) == "number" then
    text = string.char(value)
  elseif precision then
    local kept_count = 0
    text = text:gsub(CHARACTER, function()
      kept_count = kept_count + 1
      return kept_count > precision and ""
    end)
  end
  local padding = math.abs(width) - select(2, text:gsub(CHARACTER, "%0"))
  if width < 0 or flags:find("-", 1, true) then return text .. (" "):rep(padding) end
  if is_numeric and flags:find("0") then return (text:gsub("^[+-]?", "%0" .. ("0"):rep(padding), 1)) end
  return (" "):rep(padding) .. text
end

-- These two return the replacement, or nil if the argument is not given, and the index after the placeholder.
local function fill_printf(state, message, start)
  local key, index = message:match("^%%(%d+)%$()", start)
  if not key then key, index = message:match("^%%%(([%w_.]+)%)()", start) end
  local flags, width, precision, conversion
  flags, index = message:match("^([-+#0',I]*)()", index or start + 1)
  width, index = read_length(state, message, index)
  if message:sub(index, index) == "." then
    precision, index = read_length(state, message, index + 1)
    precision = precision or 0
  end
  conversion, index = message:match("^[hlLjzt]*([diouxXeEfFgGcsSp@])()", index)
  if conversion then
    local value = take_argument(state, key or "", 1)
    return value ~= nil and convert_value(value, flags, width or 0, precision, conversion) or nil, index
  end
  key, index = message:match("^%%L?([%dn])()", start) -- Qt's %1 and %n.
  local value = key and take_argument(state, key, 1)
  return value ~= nil and to_text(value) or nil, index
end

local function fill_placeholder(state, message, start)
  if message:sub(start, start + 1) == "%%" then return "%", start + 2 end
  for _, placeholder in ipairs(KEYED_PLACEHOLDERS) do
    local _, last, key = message:find(placeholder[1], start)
    if key then
      local value = take_argument(state, key, placeholder[2])
      if value == nil then return nil, last + 1 end
      local decimals = tonumber(value) and message:sub(start, last):match(":[.FN](%d%d?)f?}$")
      return decimals and string.format("%." .. decimals .. "f", value) or to_text(value), last + 1
    end
  end
  local pair = message:sub(start, start + 1)
  if pair == "{{" or pair == "}}" then return pair:sub(2), start + 2 end
  if pair:sub(1, 1) == "%" then return fill_printf(state, message, start) end
end

-- One pass, so an argument's value is never read as a placeholder.
local function fill_arguments(message, values, default)
  local state, parts, index = {values = values, default = default, position = 0}, {}, 1
  for start in message:gmatch("()[%%{}$@]") do
    if start >= index then
      local replacement, stop = fill_placeholder(state, message, start)
      stop = stop or start + 1
      parts[#parts + 1] = message:sub(index, start - 1) .. (replacement or message:sub(start, stop - 1))
      index = stop
    end
  end
  return table.concat(parts) .. message:sub(index)
end

local function collect_arguments(first, ...)
  return type(first) == "table" and first or {first, ...}
end

-- Wrapping

local NO_BREAK_BEFORE = to_set("、。，．・：；？！ー々〜…）」』】〕〉》”’ぁぃぅぇぉっゃゅょァィゥェォッャュョ.,:;?!)]%")
local NO_BREAK_AFTER = to_set("（「『【〔〈《“‘([")

-- By UTF-8 lead bytes: U+3000 to U+9FFF, and the full-width forms.
local function is_ideographic(character)
  return character:find("^[\227-\233]") or character:find("^\239[\188\189]")
end

local function allows_break(before, after)
  return (is_ideographic(before) or is_ideographic(after)) and not NO_BREAK_AFTER[before] and not NO_BREAK_BEFORE[after]
end

-- Splits a paragraph at its break opportunities, from left to right. Each word has its byte range, and the direction
-- of its leftmost and rightmost letters.
local function split_words(paragraph, directions)
  local words, word, previous = {}, nil, " "
  for start, character in paragraph:gmatch("()(" .. CHARACTER .. ")") do
    if character ~= " " then
      if previous == " " or allows_break(previous, character) then
        word = {first = start}
        words[#words + 1] = word
      end
      word.last = start + #character - 1
      word.left, word.right = word.left or directions[character], directions[character] or word.right
    end
    previous = character
  end
  return words
end

-- Returns the units that a line takes whole, in reading order. A run of words in the other direction is one unit if
-- it fits on a line, since its punctuation lies at its far end.
local function order_units(words, direction, fits)
  local runs, units, index = {}, {}, 1
  while index <= #words do
    local last = index
    for ahead = index + 1, #words do
      if words[last].right == nil or words[last].right == direction or words[ahead].left == direction then break end
      if words[ahead].left then last = ahead end
    end
    runs[#runs + 1] = {index, last}
    index = last + 1
  end
  for run_index = 1, #runs do
    local run = runs[direction == "rtl" and #runs + 1 - run_index or run_index]
    local whole = {first = words[run[1]].first, last = words[run[2]].last}
    if run[1] == run[2] or fits(whole.first, whole.last) then
      units[#units + 1] = whole
    else
      for offset = 0, run[2] - run[1] do
        local word = words[direction == "rtl" and run[1] + offset or run[2] - offset]
        units[#units + 1] = {first = word.first, last = word.last, starts_line = offset == 0,
                             ends_line = offset == run[2] - run[1]}
      end
    end
  end
  return units
end

local function wrap_paragraph(paragraph, width, measure, directions, direction)
  if measure(paragraph) <= width then return paragraph end
  local function fits(first, last) return measure(paragraph:sub(first, last)) <= width end
  local lines, line = {}, nil
  for _, unit in ipairs(order_units(split_words(paragraph, directions), direction, fits)) do
    local first, last = math.min((line or unit).first, unit.first), math.max((line or unit).last, unit.last)
    if line and not unit.starts_line and fits(first, last) then
      line.first, line.last = first, last
    else
      line = {first = unit.first, last = unit.last}
      lines[#lines + 1] = line
    end
    if unit.ends_line then line = nil end
  end
  for index, range in ipairs(lines) do lines[index] = paragraph:sub(range.first, range.last) end
  return table.concat(lines, "\n")
end

local function create_module(data)
  local text, texts = {language = data.language, direction = data.direction, texts = data.texts}, data.texts
  local directions, advances = {}, {}
  for direction, characters in pairs(data.letters) do
    for character in characters:gmatch(CHARACTER) do directions[character] = direction end
  end
  for advance, characters in pairs(data.advances) do
    for character in characters:gmatch(CHARACTER) do advances[character] = tonumber(advance) end
  end

  local function measure_advances(line)
    local width = 0
    for character in line:gmatch(CHARACTER) do width = width + (advances[character] or 0) end
    return width
  end

  function text.has(id)
    id = data.aliases[id] or id
    return (texts[id] or texts[id .. "[0]"] or texts[id .. "[other]"] or texts[id .. "_other"]) ~= nil
  end

  -- A file's prefix is on an id only in the languages where the id clashes, so an unknown prefix or context is dropped.
  local function resolve_id(id)
    while not text.has(id) and id:find("|", 1, true) do id = id:match("|(.*)") end
    return data.aliases[id] or id
  end

  local function find_form(id, count, rules)
    local expression = data.plural_expressions[data.plural_ids[id]]
    local category, index = select_category(rules, count)
    if expression then index = evaluate_postfix(expression, math.floor(math.abs(tonumber(count)))) end
    local form = texts[id .. "[=" .. to_text(count) .. "]"] or texts[id .. "[" .. category .. "]"] or
                 texts[id .. "_" .. category] or texts[id .. "[other]"] or texts[id .. "_other"]
    for lower = math.min(index, 99), 0, -1 do form = form or texts[id .. "[" .. to_text(lower) .. "]"] end
    return form or texts[id] or id
  end

  local function apply_wrap(message) return data.wrap > 0 and text.wrap(message, data.wrap) or message end

  local function fill_form(rules, id, count, ...)
    assert(tonumber(count), "count must be a number")
    local form = find_form(resolve_id(id), count, rules)
    if select("#", ...) == 0 then return fill_arguments(form, {count}, count) end
    local values = setmetatable({}, {__index = collect_arguments(...)})
    for _, name in ipairs({"count", "n", "#"}) do values[name] = values[name] or count end
    return fill_arguments(form, values)
  end

  function text.format(message, ...) return fill_arguments(message, collect_arguments(...)) end

  function text.get(id, ...)
    id = resolve_id(id)
    local message = texts[id] or id
    return apply_wrap(select("#", ...) == 0 and message or text.format(message, ...))
  end

  function text.plural(id, count, ...) return apply_wrap(fill_form(data.cardinal, id, count, ...)) end

  function text.ordinal(id, count, ...) return apply_wrap(fill_form(data.ordinal, id, count, ...)) end

  -- font is a LÖVE Font, or a function that returns a line's width.
  function text.wrap(message, width, font)
    local measure = type(font) == "function" and font or font and function(line) return font:getWidth(line) end
    local direction = "ltr"
    for character in message:gmatch(CHARACTER) do
      if directions[character] == "rtl" then direction = data.direction end
    end
    return (message:gsub("[^\n]+", function(paragraph)
      return wrap_paragraph(paragraph, width, measure or measure_advances, directions, direction)
    end))
  end

  return text
end
