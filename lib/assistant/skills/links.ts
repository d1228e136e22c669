import { posix } from 'node:path'
import { unescape as percentDecode } from 'node:querystring'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { z } from 'zod'
import { fold, SKILL_FILE, type SkillFile } from './skill-files'

export const skillLinkSchema = z.object({ file: z.string(), line: z.number(), target: z.string() })
export type Link = z.infer<typeof skillLinkSchema>

export interface SkillPaths {
  name: string
  paths: string[]
}

type Tree = ReturnType<typeof fromMarkdown>
type Part = Tree | Tree['children'][number]

const ELSEWHERE = /^(?:[a-z][a-z\d+.-]+:|\/\/|#|$)/i
/** Skills often name a file without linking to it. Only the format's usual folders are taken for that. */
const MENTION =
  /(?<![\w/.~-])(?:\.\/)?(?:references?|scripts|assets|skills)\/[\p{L}\p{N}_./-]+?\.[a-z]\w{0,4}(?![\w/-]|\.\w)/giu
const IN_SKILL = /(?:^|\/)skills\/([^/]+)\/?(.*)$|^\.\.\/([^/]+)\/?(.*)$/i

/** The files that a Markdown file points to. Web addresses and code blocks do not count. */
export function linksOf({ path, text }: SkillFile): Link[] {
  if (!/\.(md|markdown)$/i.test(path)) return []
  const links: Link[] = []
  const pending: Part[] = [fromMarkdown(text)]
  for (let part = pending.pop(); part; part = pending.pop()) {
    const line = part.position?.start.line ?? 1
    if ('url' in part) {
      // Without the footnote extension, “[^1]: word” reads as a definition.
      const isFootnote = part.type === 'definition' && part.identifier.startsWith('^')
      if (!ELSEWHERE.test(part.url) && !isFootnote) links.push({ file: path, line, target: part.url })
    } else if (part.type === 'text' || part.type === 'inlineCode') {
      for (const [below, row] of part.value.split('\n').entries()) {
        for (const [target] of row.matchAll(MENTION)) links.push({ file: path, line: line + below, target })
      }
    } else if ('children' in part) {
      for (const child of part.children.toReversed()) pending.push(child)
    }
  }
  return links
}

export function linksOfFiles(files: SkillFile[]): Link[] {
  return files.flatMap(linksOf)
}

/** The stored path that `target` means: seen from the file that names it, or else from the skill's top. */
export function findPath(paths: string[], target: string, from = SKILL_FILE): string | undefined {
  for (const meant of readings(target, from)) {
    const found = paths.find((path) => fold(path) === meant)
    if (found) return found
  }
}

/** `own` is empty for the rules, which can only link to skills. */
export function resolves({ file, target }: Link, own: string[], skills: SkillPaths[]): boolean {
  const holds = (paths: string[], meant: string): boolean =>
    paths.some((path) => `${fold(path)}/`.startsWith(meant.replace(/\/?$/, '/')))
  return readings(target, file).some((meant) => {
    if (meant === fold(file) || holds(own, meant)) return true
    const [name, inner] = IN_SKILL.exec(meant)?.slice(1).filter(Boolean) ?? []
    return skills.some((skill) => fold(skill.name) === name && (!inner || holds(skill.paths, inner)))
  })
}

function readings(target: string, from: string): string[] {
  const written = target.replaceAll('\\', '/')
  return [written, percentDecode(written.replace(/[#?].*/s, ''))].flatMap((path) =>
    [posix.dirname(from), '.'].map((folder) => fold(posix.join(folder, path))),
  )
}
