import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { inPool } from '@/lib/platform/pool/pool'
import { skillLinkSchema } from './links'
import { fold, type SkillFile, skillFileSchema } from './skill-files'

const skillOutlineSchema = z.object({
  name: z.string(),
  description: z.string(),
  paths: z.array(z.string()),
  links: z.array(skillLinkSchema),
})
export type SkillOutline = z.infer<typeof skillOutlineSchema>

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

export const storedSkill = {
  outline: jsonColumn('Skill.outlineJson', skillOutlineSchema),
  files: jsonColumn('Skill.filesJson', z.array(skillFileSchema)),
}

/** What a model is told before it has loaded any. */
export async function listSkills(): Promise<{ name: string; description: string }[]> {
  return (await skillSummaries()).map(({ name, description }) => ({ name, description }))
}

export async function skillSummaries(): Promise<SkillSummary[]> {
  const rows = await db().skill.findMany({ omit: { filesJson: true }, orderBy: { key: 'asc' } })
  return rows.flatMap(({ outlineJson, revision, updatedByName: updatedBy, updatedAt }) => {
    const outline = storedSkill.outline.readOrSkip(outlineJson)
    return outline ? { ...outline, revision, updatedBy, updatedAt: updatedAt.toISOString() } : []
  })
}

export function skillKey(name: string): string {
  return lookupKey(fold(name))
}

export async function getSkill(name: string): Promise<Skill> {
  const row = await db().skill.findUnique({ where: { key: skillKey(name) } })
  if (row) {
    return {
      ...storedSkill.outline.read(row.outlineJson),
      revision: row.revision,
      files: storedSkill.files.read(row.filesJson),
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
