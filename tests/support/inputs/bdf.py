"""The smallest of fonts. The store fixtures name it by its hash, so its default bytes must never change."""


def make_bdf(bits=1, rows=("A0", "50")):
    """One glyph of 4x2 texels, for A and for the code e9."""
    glyphs = "".join(f"STARTCHAR c{code}\nENCODING {code}\nSWIDTH 750 0\nDWIDTH 6 0\nBBX 4 2 1 -1\nBITMAP\n"
                     f"{rows[0]}\n{rows[1]}\nENDCHAR\n" for code in (0x41, 0xe9))
    return (f"STARTFONT 2.1\nFONT tiny\nSIZE 8 72 72 {bits}\nFONTBOUNDINGBOX 4 2 1 -1\nSTARTPROPERTIES 6\n"
            'FAMILY_NAME "Tiny"\nPIXEL_SIZE 8\nFONT_ASCENT 7\nFONT_DESCENT 3\nCHARSET_REGISTRY "ISO8859"\n'
            f'CHARSET_ENCODING "1"\nENDPROPERTIES\nCHARS 2\n{glyphs}ENDFONT\n').encode()
