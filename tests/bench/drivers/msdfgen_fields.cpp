// msdfgen_fields FONT FIRST-LAST SIZE RANGE
// Has msdfgen make the MSDF of each distinct glyph of a hexadecimal range of code points, with its default settings,
// and prints as JSON the CPU time of generateMSDF alone: not of loading, edge colouring or allocation.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <set>

#include <msdfgen.h>

#include <core/ShapeDistanceFinder.h>
#include <msdfgen-ext.h>

namespace {

// msdf-atlas-gen's defaults.
const double CORNER_ANGLE = 3, MITER_LIMIT = 1;

struct Totals {
    long glyphs = 0;
    double cpu_seconds = 0;
};

double cpu_seconds() { return double(std::clock()) / CLOCKS_PER_SEC; }

// CFF contours run the other way round from TrueType's, which would give an inverted field.
void face_outward(msdfgen::Shape &shape) {
    msdfgen::Shape::Bounds em = shape.getBounds();
    if (msdfgen::SimpleTrueShapeDistanceFinder::oneShotDistance(shape, msdfgen::Point2(em.l - 1, em.b - 1)) < 0) return;
    for (msdfgen::Contour &contour : shape.contours) contour.reverse();
}

// The box is the one msdf-atlas-gen gives: the range and half a texel all round, with the baseline on a whole pixel.
void generate(msdfgen::Shape &shape, double size, double range, Totals &totals) {
    shape.normalize();
    face_outward(shape);
    msdfgen::edgeColoringInkTrap(shape, CORNER_ANGLE);
    msdfgen::Shape::Bounds em = shape.getBounds(range / size / 2, MITER_LIMIT, 1);
    double ink_width = (em.r - em.l) * size, bottom = std::floor(em.b * size - 0.5);
    int width = int(std::ceil(ink_width)) + 1, height = int(std::ceil(em.t * size + 0.5) - bottom);
    msdfgen::Vector2 shift((width - ink_width) / 2 / size - em.l, -bottom / size);
    msdfgen::SDFTransformation transformation(msdfgen::Projection(size, shift), msdfgen::Range(range / size));
    msdfgen::Bitmap<float, 3> field(width, height);

    double start = cpu_seconds();
    msdfgen::generateMSDF(field, shape, transformation);
    totals.cpu_seconds += cpu_seconds() - start;
    totals.glyphs++;
}

} // namespace

int main(int argc, char **argv) {
    unsigned first, last;
    if (argc != 5 || std::sscanf(argv[2], "%x-%x", &first, &last) != 2) {
        std::fputs("usage: msdfgen_fields FONT FIRST-LAST SIZE RANGE\n", stderr);
        return 2;
    }
    msdfgen::FontHandle *font = msdfgen::loadFont(msdfgen::initializeFreetype(), argv[1]);
    if (!font) {
        std::fprintf(stderr, "msdfgen cannot load %s\n", argv[1]);
        return 1;
    }
    Totals totals;
    std::set<unsigned> seen;
    for (unsigned codepoint = first; codepoint <= last; codepoint++) {
        msdfgen::GlyphIndex glyph;
        if (!msdfgen::getGlyphIndex(glyph, font, codepoint) || !seen.insert(glyph.getIndex()).second) continue;
        msdfgen::Shape shape;
        if (!msdfgen::loadGlyph(shape, font, glyph, msdfgen::FONT_SCALING_EM_NORMALIZED)) {
            std::fprintf(stderr, "msdfgen cannot load U+%04X\n", codepoint);
            return 1;
        }
        if (shape.edgeCount() > 0) generate(shape, std::atof(argv[3]), std::atof(argv[4]), totals);
    }
    std::printf("{\"version\": \"%d.%d\", \"glyphs\": %ld, \"cpu_seconds\": %f}\n", MSDFGEN_VERSION_MAJOR,
                MSDFGEN_VERSION_MINOR, totals.glyphs, totals.cpu_seconds);
    return 0;
}
