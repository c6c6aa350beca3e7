

# Godot 3 runs the script for Godot 4 with these appended. They record the calls to Godot 4's FontFile, and take
# the arguments that it takes.
class TextServer:
	const SUBPIXEL_POSITIONING_ONE_QUARTER = 3


class Texture2D:
	var path: String

	func get_image():
		return path


class Loader:
	static func fetch(path: String):
		var file := File.new()
		assert(file.open(path, File.READ) == OK)
		if path.ends_with(".json"):
			return {"data": parse_json(file.get_as_text())}
		if OS.get_environment("IMPORT_AS") == "Image":
			return path
		var texture := Texture2D.new()
		texture.path = path
		return texture


class FontFile:
	var multichannel_signed_distance_field := false
	var allow_system_fallback := true
	var msdf_size := 48
	var msdf_pixel_range := 16
	var fixed_size := 0
	var subpixel_positioning := 1
	var warnings := []
	var line := {}
	var pages := {}
	var glyphs := {}
	var kerning := {}

	func put(table: Dictionary, cache: int, key: Vector2, name, value):
		assert(cache == 0 and key == Vector2(msdf_size, 0))
		table[name] = value

	func glyph(code: int) -> Dictionary:
		glyphs[code] = glyphs.get(code, {})
		return glyphs[code]

	func set_cache_ascent(cache: int, size: int, value: float):
		put(line, cache, Vector2(size, 0), "ascent", value)

	func set_cache_descent(cache: int, size: int, value: float):
		put(line, cache, Vector2(size, 0), "descent", value)

	func set_cache_underline_position(cache: int, size: int, value: float):
		put(line, cache, Vector2(size, 0), "underline", value)

	func set_cache_underline_thickness(cache: int, size: int, value: float):
		put(line, cache, Vector2(size, 0), "thickness", value)

	func set_texture_image(cache: int, key: Vector2, index: int, image: String):
		put(pages, cache, key, index, image)

	func set_glyph_advance(cache: int, size: int, code: int, advance: Vector2):
		put(glyph(code), cache, Vector2(size, 0), "advance", advance.x)

	func set_glyph_offset(cache: int, key: Vector2, code: int, offset: Vector2):
		put(glyph(code), cache, key, "offset", [offset.x, offset.y])

	func set_glyph_size(cache: int, key: Vector2, code: int, size: Vector2):
		put(glyph(code), cache, key, "size", [size.x, size.y])

	func set_glyph_uv_rect(cache: int, key: Vector2, code: int, rect: Rect2):
		put(glyph(code), cache, key, "uv", [rect.position.x, rect.position.y, rect.size.x, rect.size.y])

	func set_glyph_texture_idx(cache: int, key: Vector2, code: int, index: int):
		put(glyph(code), cache, key, "page", index)

	func set_kerning(cache: int, size: int, pair: Vector2, amount: Vector2):
		put(kerning, cache, Vector2(size, 0), "%d %d" % [pair.x, pair.y], amount.x)
