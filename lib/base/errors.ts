import { ERRORS, type ErrorCode, type ErrorKind } from './error-codes'
import type { FieldFault } from './field-faults'
import { type Phrase, verbatim } from './language'

const KINDS = new Map(
  Object.entries(ERRORS).flatMap(([kind, { codes }]) =>
    codes.map((code) => [code as ErrorCode, kind as ErrorKind]),
  ),
)

/** An expected failure, with a stable `code` for programs and a message that names the cause. */
export class AppError extends Error {
  override readonly name = 'AppError'
  /** Follows from the code, unless the options give another. */
  readonly kind: ErrorKind
  readonly code: ErrorCode
  readonly phrase: Phrase
  /** Extra members of the API reply, beside `error`. */
  readonly details: Record<string, unknown>
  /** The same faults one by one, for a form to show under its labels. */
  readonly fields: FieldFault[] | undefined

  constructor(
    code: ErrorCode,
    message: Phrase | string,
    options: {
      kind?: ErrorKind
      cause?: unknown
      details?: Record<string, unknown>
      fields?: FieldFault[]
    } = {},
  ) {
    const phrase = typeof message === 'string' ? verbatim(message) : message
    super(phrase.en, { cause: options.cause })
    this.kind = options.kind ?? KINDS.get(code) ?? 'invalid'
    this.code = code
    this.phrase = phrase
    this.details = options.details ?? {}
    this.fields = options.fields
  }
}

/** Goes by name: the web and CLI bundles each hold their own copy of the class. */
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === 'AppError'
}

/** For a code that was stored, and so is any string. */
export function hasCode(fault: { code: string } | null | undefined, ...codes: ErrorCode[]): boolean {
  return codes.some((code) => code === fault?.code)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
