import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { inPool } from '@/lib/platform/pool/pool'
import type { Upload } from './read-upload'
import { readSkill, type SkillFile } from './skill-files'
import { getSkill, type SkillOutline, skillKey, storedSkill } from './skills'

export interface SavedSkill {
  name: string
  revision: number
}

const skillSchema = z.object({
  files: z.array(z.object({ path: z.string(), text: z.string() })),
  /** The skill that was opened for editing. Its front matter may now give another name. */
  base: z.object({ name: z.string(), revision: z.int32() }).nullish(),
})

/** Adds a skill from `{files}`, or changes one from `{files, base}`. */
export async function saveSkill(actor: Actor, request: unknown): Promise<SavedSkill> {
  requireRole(actor, 'admin')
  const { files, base } = parseWith(skillSchema, request)
  return store(actor, files, { base })
}

/** Skills have no history, so one of the same name gives way only with `replace`. */
export async function importSkill(
  actor: Actor,
  upload: Upload,
  replace = false,
): Promise<SavedSkill & { leftOut: string[] }> {
  requireRole(actor, 'admin')
  const { files, leftOut } = await inPool('readSkillUpload', [upload])
  return { ...(await store(actor, files, { replace })), leftOut }
}

export async function deleteSkill(actor: Actor, named: string): Promise<void> {
  requireRole(actor, 'admin')
  const { name } = await getSkill(named)
  await db().$transaction(async (tx) => {
    await tx.skill.deleteMany({ where: { key: skillKey(name) } })
    await audit(tx, actor, 'skill.deleted', name)
  })
}

async function store(
  actor: Actor,
  given: SkillFile[],
  { base, replace }: { base?: SavedSkill | null; replace?: boolean },
): Promise<SavedSkill> {
  const { name, description, files } = readSkill(given)
  const key = skillKey(name)
  const outline: SkillOutline = {
    name,
    description,
    paths: files.map(({ path }) => path),
    links: await inPool('findLinks', [files]),
  }
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:skills'))`
    if (base) {
      const { count } = await tx.skill.deleteMany({
        where: { key: skillKey(base.name), revision: base.revision },
      })
      if (count === 0) {
        throw new AppError('skill-changed', {
          en: `“${base.name}” was changed or deleted after you opened it. Nothing was saved. Give yours another name to keep both.`,
          zh: `“${base.name}”在您打开后已被修改或删除，未保存。如需两者都保留，请改用其他名称。`,
        })
      }
    }
    const holder = await tx.skill.findUnique({ where: { key }, select: { revision: true } })
    if (holder && !replace) {
      throw new AppError('skill-exists', {
        en: `There is already a skill “${name}”.`,
        zh: `技能“${name}”已存在。`,
      })
    }
    const revision = ((base ?? holder)?.revision ?? 0) + 1
    const data = {
      revision,
      outlineJson: storedSkill.outline.write(outline),
      filesJson: storedSkill.files.write(files),
      updatedByName: actor.name,
    }
    await tx.skill.upsert({ where: { key }, create: { key, ...data }, update: data, select: { key: true } })
    await audit(tx, actor, 'skill.saved', name, { revision, was: base?.name })
    return { name, revision }
  })
}
