import { z } from 'zod'
import { AppError, hasCode, isAppError } from '@/lib/base/errors'
import { log } from '@/lib/platform/config/log'
import type { Prisma } from './generated/client'

/** Reads and writes one `…Json` column. An empty column is `null` both ways. */
export interface JsonColumn<Value> {
  /** Throws an error that names the column, if the text is damaged or from a newer release. */
  read(text: string): Value
  read(text: string | null | undefined): Value | null
  /** For a list or a sweep, which one bad row must not end: logs the fault and gives `null`. */
  readOrSkip(text: string | null | undefined): Value | null
  write(value: Value): string
  write(value: Value | null | undefined): string | null
}

/** Makes a value of one version into one of the next. It declares the older shape as its parameter. */
export type Upgrade = (older: never) => unknown

/** What a list shows in place of words that it had to skip. */
export const UNREADABLE = { en: 'What is stored here cannot be read.', zh: '此处保存的内容无法读取。' }

/** Version 0 is the bare value. No bare value looks like this, since `JSON.stringify` writes no spaces. */
const VERSIONED = /^\{ "version": (\d+), "value": /

/**
 * The schema only checks: a value comes back as it was stored, with every member in its place. So it has no
 * defaults or transforms. To change a shape, add an upgrade; their number is the version that is written.
 * Upgrades run on each read, because some rows, such as an issued edition, can never be rewritten.
 */
export function jsonColumn<Schema extends z.ZodType>(
  name: `${Prisma.ModelName}.${string}`,
  schema: Schema,
  upgrades: Upgrade[] = [],
): JsonColumn<z.output<Schema>> {
  let compiled: Schema | undefined

  function fits(value: unknown): boolean {
    compiled ??= z.compile(schema)
    return z.validate(compiled, value)
  }

  function read(text: string | null | undefined): unknown {
    if (text == null) return null
    const marked = VERSIONED.exec(text)
    const version = Number(marked?.[1] ?? 0)
    if (version > upgrades.length) throw tooNew(name)
    try {
      let value = marked ? JSON.parse(text).value : JSON.parse(text)
      for (const upgrade of upgrades.slice(version)) value = upgrade(value as never)
      if (!fits(value)) schema.parse(value)
      return value
    } catch (cause) {
      throw damaged(name, cause)
    }
  }

  function readOrSkip(text: string | null | undefined): unknown {
    try {
      return read(text)
    } catch (error) {
      return skipUnreadable(error)
    }
  }

  function write(value: unknown): string | null {
    if (value == null) return null
    const json = JSON.stringify(value)
    // What could not be read back must not replace what can. As JSON it may still fit, having lost an `undefined`.
    if (!fits(value) && !fits(JSON.parse(json))) {
      throw new Error(`A value does not fit ${name}.`, { cause: schema.safeParse(value).error })
    }
    return upgrades.length > 0 ? `{ "version": ${upgrades.length}, "value": ${json} }` : json
  }

  return { read, readOrSkip, write } as JsonColumn<z.output<Schema>>
}

/** For the `catch` of one item of a list or a sweep: logs a value that cannot be read, and throws all else. */
export function skipUnreadable(error: unknown): null {
  if (!isAppError(error) || !hasCode(error, 'stored-damaged', 'stored-too-new')) throw error
  log.error('A stored value was skipped', { reason: error.message })
  return null
}

function tooNew(name: string): AppError {
  return new AppError('stored-too-new', {
    en: `A value in the database (${name}) was stored by a newer release of Paicha. Upgrade to read it.`,
    zh: `数据库中的一个值（${name}）由更新版本的 Paicha 写入。请升级后再读取。`,
  })
}

/** Says where the fault is, but quotes none of the value, which its reader may not be allowed to see. */
function damaged(name: string, cause: unknown): AppError {
  const path = cause instanceof z.ZodError ? (cause.issues[0]?.path ?? []) : []
  const place = path.length > 0 ? `${name}: ${z.core.toDotPath(path)}` : name
  return new AppError('stored-damaged', {
    en: `A value in the database (${place}) is damaged and cannot be read. Restore it from a backup.`,
    zh: `数据库中的一个值（${place}）已损坏，无法读取。请从备份恢复。`,
  })
}
