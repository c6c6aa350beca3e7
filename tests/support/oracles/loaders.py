"""Models of the `fnt` loaders of engines that the tests cannot run. docs/guides/engines.md names their sources."""
from support.bmfont import index_chars, read_fnt


class Plain:
    """BMFont as its documentation has it. A line is placed by its top."""

    def __init__(self, data):
        self.tags = read_fnt(data)
        self.chars, self.common = index_chars(self.tags), self.tags["common"][0]
        self.pairs = {(pair["first"], pair["second"]): pair["amount"] for pair in self.tags.get("kerning", [])}
        self.baseline = self.common["base"]  # Below the point that the game gives.

    def start(self, char):
        return 0

    def get_kerning(self, codes, index):
        """What is added after the character at this index."""
        return self.pairs.get(tuple(codes[index:index + 2]), 0)

    def lay_out(self, line):
        """Each character's record, and its pen."""
        codes = [ord(character) for character in line]
        pen = self.start(self.chars[codes[0]])
        for index, code in enumerate(codes):
            yield self.chars[code], pen
            pen += self.chars[code]["xadvance"] + self.get_kerning(codes, index)


class LibGdx(Plain):
    def __init__(self, data):
        super().__init__(data)
        top, _, bottom, self.pad_left = map(int, self.tags["info"][0]["padding"].split(","))
        capitals = [self.chars[ord(character)]
                    for character in "MNBDCEFKAGHIJLOPQRSTUVWXYZ" if ord(character) in self.chars]
        heights = [char["height"] for char in capitals[:1] or self.chars.values() if char["id"] > 0 and char["width"]]
        self.baseline = self.cap_height = max(heights) - top - bottom
        lowest = max(char["yoffset"] + char["height"] for char in self.chars.values() if char["width"])
        self.descent = min(self.common["base"] - lowest, 0) + bottom

    def start(self, char):
        return 0 if char["id"] == 32 and char["width"] == 0 else -char["xoffset"] - self.pad_left

    def get_kerning(self, codes, index):
        return (super().get_kerning(codes, index) + 128) % 256 - 128


class Cocos(Plain):
    def __init__(self, data):
        super().__init__(data)
        assert self.common["pages"] == 1
        self.chars = {code: char for code, char in self.chars.items() if 0 <= code <= 0xFFFF}

    def get_kerning(self, codes, index):
        return super().get_kerning(codes, index + 1)


class Defold(Plain):
    def __init__(self, data):
        super().__init__(data)
        assert self.common["pages"] == 1
        self.pairs, base = {}, self.common["base"]
        self.baseline = max(0, *(base - char["yoffset"] for char in self.chars.values()))
        descent = max(0, *(char["yoffset"] + char["height"] - base for char in self.chars.values()))
        self.line_height = self.baseline + descent


class MonoGame(Plain):
    def __init__(self, data):
        super().__init__(data)
        assert min(self.chars) >= 0
        assert self.common["pages"] <= 256
        assert all(0 <= int(side) <= 255 for side in self.tags["info"][0]["padding"].split(","))
        assert max(self.chars) <= 0xFFFF
        self.letter_spacing, self.line_spacing = map(int, self.tags["info"][0]["spacing"].split(","))

    def get_kerning(self, codes, index):
        return super().get_kerning(codes, index) + self.letter_spacing


LOADERS = {"libgdx": LibGdx, "cocos": Cocos, "defold": Defold, "monogame": MonoGame}
