import { AppError } from '@/lib/base/errors'
import { textOf } from '@/lib/base/loose-json'
import { isCveId } from '@/lib/evidence/model/ids'

/** An id of any database, in its usual spelling. OSV's other ids are case-sensitive, and stay as they are. */
export function recordIdOf(value: unknown): string | null {
  const text = textOf(value) ?? ''
  if (!/^[a-z][a-z0-9]*-[\w.:+-]{1,150}$/i.test(text)) return null
  if (/^GHSA-/i.test(text)) return `GHSA${text.slice(4).toLowerCase()}`
  return /^(CVE|XVE|CNN?VD|GO|PYSEC|RUSTSEC)-/i.test(text) ? text.toUpperCase() : text
}

export function aliasesAmong(values: unknown[], ownId: string): string[] {
  return [...new Set(values.flatMap((value) => recordIdOf(value) ?? []))].filter((id) => id !== ownId)
}

export function cvesOf({ id, aliases }: { id: string; aliases: string[] }): string[] {
  return [id, ...aliases].filter(isCveId)
}

export function badMember(source: string, member: string, value: unknown): AppError {
  const written = JSON.stringify(value ?? null).slice(0, 80)
  return new AppError('invalid-record', {
    en: `Not a usable ${source} record: its "${member}" is ${written}.`,
    zh: `不是可用的 ${source} 记录：${member} 为 ${written}。`,
  })
}
