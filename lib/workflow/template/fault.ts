import { parse, tokenize } from '@huggingface/jinja'
import type { Phrase } from '@/lib/base/language'
import type { Tag } from './tags'

export interface TemplateFault {
  offset: number
  cause: Phrase
  /** It is good Jinja, of a kind that the engine lacks. */
  unsupported: boolean
}

const BLOCKS = new Set(['if', 'for', 'macro', 'call', 'filter', 'set', 'raw', 'with', 'block', 'autoescape'])
const LACKING = new Set(['with', 'block', 'autoescape', 'include', 'import', 'from', 'extends', 'print'])
const CLOSERS = { '{{': '}}', '{%': '%}', '{#': '#}' }
const OPERAND = String.raw`(?!(?:and|or|else|if|is|in|not)\b)[\w"]`

/** Jinja that the library refuses, each with something of the same shape that it takes. */
const DIALECT: [RegExp, string][] = [
  [/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/gs, '""'],
  [/^\+|\+$/g, ''],
  [/(?!\p{ASCII})\p{XID_Continue}/gu, 'x'],
  [/\b\d[\d_]*(?:\.[\d_]+)?(?:e[-+]?\d+|[xob][\da-f_]+)?/gi, '1'],
  [/\bis\s+(?:not\s+)?\w+\s*(?=[([{])/g, '== f'],
  [new RegExp(String.raw`\bis\s+(?:not\s+)?(?!not\b)\w+\s+(?=${OPERAND})`, 'g'), '== '],
  [/\(\s*\)/g, '(1)'],
  [/,\s*(?=\)|$)/g, ''],
  [/\srecursive\s*$/g, ''],
  [/^(\s*(?:set|filter)\s+\w+)[^=]*\|.*$/gs, '$1'],
  [/^(\s*(?:if|elif|for|else|macro|filter|call)\b.*):\s*$/gs, '$1'],
]

/** Why the library refused a template. Its own errors have no position, and speak of its tokens. */
export function findFault(tags: Tag[]): TemplateFault {
  const open: { word: string; tag: Tag }[] = []
  let lacking: Tag | undefined
  for (const tag of tags) {
    const { opener } = tag
    if (!tag.closed) {
      const closer = CLOSERS[opener]
      return fault(tag, {
        en: `“${opener}” is never closed with “${closer}”`,
        zh: `“${opener}”缺少对应的“${closer}”`,
      })
    }
    const word = opener === '{%' ? (/^\+?\s*(\w+)/.exec(tag.content)?.[1] ?? '') : ''
    const inside = open.at(-1)?.word
    const ends = word.startsWith('end')
    const continues = word === 'elif' || word === 'else'
    const fits = ends ? word === `end${inside}` : inside === 'if' || (word === 'else' && inside === 'for')
    if ((ends || continues) && !fits) {
      return inside
        ? fault(tag, {
            en: `“end${inside}” is expected, not “${word}”`,
            zh: `此处应为“end${inside}”，而不是“${word}”`,
          })
        : fault(tag, { en: `“${word}” has no block to belong to`, zh: `“${word}”没有对应的开始标签` })
    }
    const opens = BLOCKS.has(word) && !(word === 'set' && /^[^|]*=/.test(tag.content))
    if (ends) open.pop()
    if (opens) open.push({ word, tag })
    if (word === 'raw' || (ends && tag.content.trim() === word)) continue
    const alone = (content: string): string => {
      if (opener === '{{') return `{{ ${content} }}`
      if (continues || ends) return `{% if x %}{% ${content.replace(/end\w+/, 'else')} %}{% endif %}`
      return `{% ${content} %}${opens ? `{% end${word} %}` : ''}`
    }
    if (parses(alone(tag.content))) continue
    const plain = DIALECT.reduce((content, [pattern, like]) => content.replace(pattern, like), tag.content)
    const tuple = opener === '{{' && plain.includes(',') ? `(${plain})` : plain
    if (!LACKING.has(word) && word !== 'endblock' && !parses(alone(tuple))) {
      return fault(tag, {
        en: `${excerpt(tag)} is not valid Jinja`,
        zh: `${excerpt(tag)}不是有效的 Jinja 语法`,
      })
    }
    lacking ??= tag
  }
  const last = open.at(-1)
  if (last) {
    return fault(last.tag, {
      en: `“${last.word}” needs “{% end${last.word} %}”`,
      zh: `“${last.word}”缺少“{% end${last.word} %}”`,
    })
  }
  if (!lacking) return fault(tags[0], { en: 'its blocks are out of order', zh: '各标签的顺序有误' })
  return { offset: lacking.start, cause: { en: excerpt(lacking), zh: excerpt(lacking) }, unsupported: true }
}

function fault(tag: Tag | undefined, phrase: Phrase): TemplateFault {
  return { offset: tag?.start ?? 0, cause: phrase, unsupported: false }
}

function excerpt({ opener, content }: Tag): string {
  const line = content.trim().replace(/\s+/g, ' ')
  return `“${opener} ${line.length > 60 ? `${line.slice(0, 60)}…` : line} ${CLOSERS[opener]}”`
}

function parses(text: string): boolean {
  try {
    parse(tokenize(text))
    return true
  } catch {
    return false
  }
}
