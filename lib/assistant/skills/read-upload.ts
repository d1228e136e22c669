import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { LIMITS } from '@/lib/base/limits'
import { zipEntries } from '@/lib/evidence/intel/import/read-zip'
import { checkFileCount, checkPath, fold, SKILL_FILE, type SkillFile } from './skill-files'
import { checkBytes, textOfFile } from './text-file'

export interface Upload {
  /** Where it lies on disk. */
  path: string
  name: string
}

export interface UploadedSkill {
  files: SkillFile[]
  /** What the archive holds that is not text, or lies outside the skill's folder. */
  leftOut: string[]
}

const LITTER = /(^|\/)(__MACOSX\/|\.git\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i

/** A lone SKILL.md under any name, or a zip of the skill's folder. */
export async function readUpload(upload: Upload): Promise<UploadedSkill> {
  const bytes = await readFile(upload.path)
  if (bytes.toString('latin1', 0, 2) !== 'PK') {
    const text = textOfFile(upload.name, bytes, LIMITS.skillFileBytes)
    return { files: [{ path: SKILL_FILE, text }], leftOut: [] }
  }
  const entries = await unpack(upload)
  const folder = folderOfSkill([...entries.keys()])
  const skill: UploadedSkill = { files: [], leftOut: [] }
  for (const [path, content] of entries) {
    const inner = path.slice(folder.length)
    try {
      if (!path.startsWith(folder)) skill.leftOut.push(path)
      else skill.files.push({ path: inner, text: textOfFile(inner, content, LIMITS.skillFileBytes) })
    } catch (error) {
      if (!isAppError(error) || error.code !== 'not-text' || isMain(path)) throw error
      skill.leftOut.push(inner)
    }
  }
  return skill
}

async function unpack({ path, name }: Upload): Promise<Map<string, Buffer>> {
  const entries = new Map<string, Buffer>()
  let size = 0
  try {
    for await (const entry of zipEntries(path)) {
      const inner = checkPath(entry.name)
      if (LITTER.test(inner)) continue
      if (entries.has(inner)) throw new Error(`${inner} is in it twice`)
      size += entry.size
      checkFileCount(entries.size + 1)
      checkBytes(name, size, LIMITS.skillBytes)
      const content = await buffer(entry.bytes())
      if (content.length !== entry.size) throw new Error(`${inner} has the wrong size`)
      entries.set(inner, content)
    }
  } catch (error) {
    if (isAppError(error)) throw error
    const cause = messageOf(error)
    throw new AppError('invalid-skill', {
      en: `${name} is a damaged zip: ${cause}`,
      zh: `压缩包 ${name} 已损坏：${cause}`,
    })
  }
  return entries
}

function isMain(path: string): boolean {
  return fold(path.split('/').at(-1) ?? '') === fold(SKILL_FILE)
}

/** With its last slash, or empty for the top of the archive. */
function folderOfSkill(paths: string[]): string {
  const mains = paths.filter(isMain).sort((a, b) => a.length - b.length)
  const folder = mains[0]?.slice(0, -SKILL_FILE.length)
  if (folder === undefined)
    throw new AppError('invalid-skill', {
      en: `The zip has no ${SKILL_FILE}.`,
      zh: `压缩包中没有 ${SKILL_FILE}。`,
    })
  if (mains.every((path) => path.startsWith(folder))) return folder
  throw new AppError('invalid-skill', {
    en: `The zip holds several skills (${mains.join(', ')}). Upload each by itself.`,
    zh: `压缩包中有多个技能（${mains.join('、')}），请分别上传。`,
  })
}
