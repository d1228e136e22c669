import { parseDocument } from 'yaml'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { checkBytes, checkText } from './text-file'

export const SKILL_FILE = 'SKILL.md'

export const skillFileSchema = z.object({ path: z.string(), text: z.string() })
export type SkillFile = z.infer<typeof skillFileSchema>

export interface FrontMatter {
  name: string
  description: string
  body: string
}

const FRONT_MATTER = /^(\s*---[ \t]*\n(?:.*?\n)??)(?:---|\.\.\.)[ \t]*(?:\n|$)/s
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_. -]{0,63}$/u
const LONGEST_DESCRIPTION = 1024
const LONGEST_PATH = 200

/** What names and paths are compared by. macOS writes accents and Hangul decomposed. */
export function fold(name: string): string {
  return name.trim().normalize('NFC').toLowerCase()
}

/** With forward slashes. One that leads out of the skill is refused. */
export function checkPath(written: string): string {
  const parts = written
    .trim()
    .split(/[/\\]/)
    .filter((part) => part !== '.')
  const path = parts.join('/')
  const isInside = parts.length > 0 && parts.every((part) => /[^.\s]/.test(part)) && !/^[a-z]:/i.test(path)
  if (isInside && path.length <= LONGEST_PATH && !/[\p{Cc}\p{Cs}]/u.test(path)) return path
  throw new AppError('invalid-skill', {
    en: `“${written}” is not a path inside the skill. Write one like references/checks.md, of up to ${LONGEST_PATH} characters.`,
    zh: `“${written}”不是技能内的路径。请写成 references/checks.md 的形式，最多 ${LONGEST_PATH} 个字符。`,
  })
}

export function checkFileCount(count: number): void {
  if (count <= LIMITS.skillFiles) return
  throw new AppError('too-large', {
    en: `A skill may have ${LIMITS.skillFiles} files, and this has more.`,
    zh: `一个技能最多包含 ${LIMITS.skillFiles} 个文件，已超出。`,
  })
}

/** Checks a whole skill. SKILL.md comes first in the result. */
export function readSkill(given: SkillFile[]): FrontMatter & { files: SkillFile[] } {
  checkFileCount(given.length)
  const byPath = new Map<string, SkillFile>()
  for (const file of given) {
    const path = checkPath(file.path)
    const twin = byPath.get(fold(path))?.path
    if (twin) {
      throw new AppError('invalid-skill', {
        en: `“${twin}” and “${path}” are the same path, since case does not count.`,
        zh: `路径不区分大小写，“${twin}”与“${path}”重复。`,
      })
    }
    byPath.set(fold(path), { path, text: checkText(path, file.text, LIMITS.skillFileBytes) })
  }
  const main = byPath.get(fold(SKILL_FILE))
  if (!main)
    throw new AppError('invalid-skill', {
      en: `The skill has no ${SKILL_FILE}.`,
      zh: `技能缺少 ${SKILL_FILE}。`,
    })
  const files = [{ ...main, path: SKILL_FILE }, ...[...byPath.values()].filter((file) => file !== main)]
  const matter = readFrontMatter(main.text)
  checkBytes(matter.name, Buffer.byteLength(files.map(({ text }) => text).join('')), LIMITS.skillBytes)
  return { ...matter, files }
}

export function readFrontMatter(text: string): FrontMatter {
  const [whole, yaml] = FRONT_MATTER.exec(text) ?? []
  if (!whole || !yaml) {
    throw new AppError('invalid-skill', {
      en: `${SKILL_FILE} must start with “name:” and “description:” between two lines of ---.`,
      zh: `${SKILL_FILE} 须以两行 --- 开头，其间写明“name:”和“description:”。`,
    })
  }
  // As text throughout, so that a name such as 007 stays as it is written.
  const document = parseDocument(
    yaml.replace(/^(\s*)---/, (_, lead) => lead),
    { schema: 'failsafe' },
  )
  const [fault] = document.errors
  if (fault) {
    const cause = fault.message.replace(/:?\n.*/s, '')
    throw new AppError('invalid-skill', {
      en: `The front matter of ${SKILL_FILE} is not valid YAML: ${cause}. Put a value that holds “: ” in quotes.`,
      zh: `${SKILL_FILE} 的头部不是有效的 YAML：${cause}。含有“: ”的值须加引号。`,
    })
  }
  const [name, description] = ['name', 'description'].map((key) => {
    const value = isObject(document.contents) ? document.get(key) : undefined
    return typeof value === 'string' ? value.trim() : ''
  })
  if (!name || !NAME.test(name)) {
    throw new AppError('invalid-skill', {
      en: `${SKILL_FILE} needs a “name:” of up to 64 letters, digits, spaces and - _ . signs.`,
      zh: `${SKILL_FILE} 须有“name:”，由字母、汉字、数字、空格和 - _ . 组成，最多 64 个字符。`,
    })
  }
  if (!description || description.length > LONGEST_DESCRIPTION) {
    throw new AppError('invalid-skill', {
      en: `${SKILL_FILE} needs a “description:” of up to ${LONGEST_DESCRIPTION} characters, which says when to use the skill.`,
      zh: `${SKILL_FILE} 须有“description:”，说明何时使用该技能，最多 ${LONGEST_DESCRIPTION} 个字符。`,
    })
  }
  return { name, description, body: text.slice(whole.length).replace(/^\n+/, '') }
}
