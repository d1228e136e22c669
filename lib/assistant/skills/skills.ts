import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import { fromJson } from '@/lib/platform/db/json'
import { inPool } from '@/lib/platform/pool/pool'
import type { Link } from './links'
import { fold, type SkillFile } from './skill-files'

export interface SkillOutline {
  name: string
  description: string
  paths: string[]
  links: Link[]
}

export interface SkillSummary extends SkillOutline {
  revision: number
  updatedBy: string
  updatedAt: string
}

export interface Skill extends SkillOutline {
  revision: number
  /** SKILL.md first. */
  files: SkillFile[]
}

/** What a model is told before it has loaded any. */
export async function listSkills(): Promise<{ name: string; description: string }[]> {
  return (await skillSummaries()).map(({ name, description }) => ({ name, description }))
}

export async function skillSummaries(): Promise<SkillSummary[]> {
  const rows = await db().skill.findMany({ omit: { filesJson: true }, orderBy: { key: 'asc' } })
  return rows.map(({ outlineJson, revision, updatedByName, updatedAt }) => ({
    ...fromJson<SkillOutline>(outlineJson),
    revision,
    updatedBy: updatedByName,
    updatedAt: updatedAt.toISOString(),
  }))
}

export function skillKey(name: string): string {
  return lookupKey(fold(name))
}

export async function getSkill(name: string): Promise<Skill> {
  const row = await db().skill.findUnique({ where: { key: skillKey(name) } })
  if (row) {
    return {
      ...fromJson<SkillOutline>(row.outlineJson),
      revision: row.revision,
      files: fromJson(row.filesJson),
    }
  }
  const names = (await listSkills()).map((skill) => skill.name)
  throw new AppError('skill-not-found', {
    en: `There is no skill “${name}”. The skills here: ${names.join(', ') || 'none'}.`,
    zh: `技能“${name}”不存在。现有技能：${names.join('、') || '无'}。`,
  })
}

/** A zip of the skill's folder, which can be uploaded again. */
export async function exportSkill(name: string): Promise<{ fileName: string; bytes: Uint8Array }> {
  const skill = await getSkill(name)
  const entries = skill.files.map(({ path, text }) => [`${skill.name}/${path}`, Buffer.from(text)])
  return { fileName: `${skill.name}.zip`, bytes: await inPool('writeZip', [Object.fromEntries(entries)]) }
}
