import type { Input, Manifest, Params } from "./schema.js";

export type { Input, Manifest, Params };

/** A fallback font: its file, or an object that also gives its face, variation, scale or offset. */
export type Fallback = NonNullable<Params["fallback"]>[number];

/** The main font, or a list of it and its fallbacks. The list is empty if the parameters have `font`. */
export type Fonts = Input | readonly Fallback[];

interface TextOptions {
  /** The column to take from a CSV or TSV file. */
  column?: string;
  /** The header of the column that gives each row's box width in pixels. */
  width_column?: string;
  /** The file's encoding, if that is not UTF-8. */
  encoding?: string;
  /** true takes the entries as strings to shape, and false only their characters. Unset shapes a file that needs it. */
  shape?: boolean;
}

/** A translation file. Its name's ending tells the format, so bytes need a name. */
export type Text =
  | string
  | URL
  | (TextOptions & { file: string | URL; name?: string })
  | (TextOptions & { file: Input; name: string });

export interface Options {
  /** Translation files, whose characters are baked. */
  texts?: readonly Text[];
  /** 1 to 1024; by default every core. The result does not depend on it. */
  threads?: number;
  /** Stops the bake. The promise is then rejected with the signal's reason. */
  signal?: AbortSignal;
}

export interface AtlasFile {
  /** Such as `atlas_0.png`. It has no folder. */
  name: string;
  /** The media type. */
  type: string;
  data: Uint8Array;
}

/** A warning or an error: its code, message, values, affected items and, where one exists, a merge patch as `fix`. */
export type Diagnostic = Manifest["warnings"][number] &
  { severity: "warning" | "error"; values: Record<string, unknown> };
export type Warning = Diagnostic;

/** A character that no font has, and where the translation files first use it. */
export interface MissingCharacter {
  codepoint: number;
  character: string;
  /** Absent if only the parameters ask for it. */
  file?: string;
  /** 0 without a file, and in a binary one. */
  line: number;
  /** The entry's key; empty if it has none. */
  key: string;
}

export interface Atlas {
  /** The pages and descriptors, and last the manifest: the files that `fontbake bake` writes. */
  files: AtlasFile[];
  manifest: Manifest;
  /** Those about the translation files, and then the manifest's with the file and line of each item. */
  warnings: Warning[];
  /** The first 1,000. `manifest.missing` has every code point. */
  missing: MissingCharacter[];
}

export type ErrorCode =
  | "unreadable"
  | "invalid_parameter"
  | "bad_font"
  | "missing_characters"
  | "no_room"
  | "limit_exceeded"
  | "too_large"
  | "no_memory"
  | "internal";

/** A bake that was refused. */
export class BakeError extends Error {
  private constructor();
  readonly code: ErrorCode;
  /** A JSON pointer into the parameters, such as `/page/size`; empty if none is at fault. */
  readonly pointer: string;
  /** The error as data. Its own `code` may be more specific. */
  readonly diagnostic: Diagnostic;
  /** Those about the translation files. */
  readonly warnings: Warning[];
  /** With `missing_characters`, the first 1,000. */
  readonly missing: MissingCharacter[];
}

/**
 * Bakes one atlas, in a process of its own. It writes no files and prints nothing.
 * The promise is rejected with a BakeError if the bake is refused, and with a TypeError if the options are wrong.
 */
export function bake(fonts: Fonts, params?: Params, options?: Options): Promise<Atlas>;
