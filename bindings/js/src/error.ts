/** The kinds of error. Later releases may add more. */
export type ErrorCode =
  | 'invalid'
  | 'invalid_row'
  | 'not_finite'
  | 'too_large'
  | 'too_few_corners'
  | 'vertex_out_of_range'
  | 'unknown_object'
  | 'unknown_geometry'
  | 'not_baked'
  | 'newer_format'
  | 'truncated'
  | 'damaged'
  | 'disposed'
  | 'out_of_memory';

/** Refused input. The message names the cause, and nothing has changed. */
export class Pick3dError extends Error {
  override readonly name = 'Pick3dError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}
