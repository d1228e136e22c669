import { randomBytes } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import type { OpenSecret } from '@/lib/platform/secrets/secrets'
import { readTemplate } from '@/lib/workflow/template/read-template'
import { isTemplate, type Replacement, replaceSpans } from '@/lib/workflow/template/source-text'

/**
 * Keeps secrets out of the template engine. Each `{{ secrets.NAME }}` is rendered as a random stand-in and
 * filled in afterwards, so no filter can reshape a value past the mask, and run data cannot ask for one.
 */
export class Placeholders {
  private readonly nonce = randomBytes(16).toString('hex')
  private readonly standIn = new RegExp(`Secret${this.nonce}N(\\d+)e`, 'g')
  private readonly named: string[] = []

  /** The template, with stand-ins where it names secrets. */
  hide(template: string): string {
    if (!isTemplate(template)) return template
    const replacements: Replacement[] = []
    for (const { words, through } of readTemplate(template).reads) {
      const [root, name] = words
      if (through || root?.text !== 'secrets') continue
      const closing = name && /^\s*\]?(?=\s*-?\}\})/.exec(template.slice(name.end).replace(/^["']/, ' '))
      if (!name || !closing || !/\{\{-?$/.test(template.slice(0, root.start).trimEnd())) throw misused()
      const replacement = `"Secret${this.nonce}N${this.named.push(name.text) - 1}e"`
      replacements.push({ start: root.start, end: name.end + closing[0].length, replacement })
    }
    return replaceSpans(template, replacements)
  }

  /** The secrets that rendered text really holds: one in an arm that was not taken is not needed. */
  namesIn(text: string): string[] {
    return [...new Set([...text.matchAll(this.standIn)].map(([, index]) => this.named[Number(index)] ?? ''))]
  }

  /** `encode` fits a value to its place, given what comes before it. */
  fill(
    text: string,
    secrets: OpenSecret[],
    encode = (value: string, _before: string): string => value,
  ): string {
    const filled = text.replace(this.standIn, (_, index: string, offset: number) => {
      const secret = secrets.find(({ name }) => name === this.named[Number(index)])
      if (!secret) throw misused()
      return encode(secret.value, text.slice(0, offset))
    })
    // A `{% filter %}` block has changed a stand-in.
    if (filled.toLowerCase().includes(this.nonce)) throw misused()
    return filled
  }
}

function misused(): AppError {
  return new AppError('secret-misused', {
    en: 'A secret must stand alone, as {{ secrets.NAME }}: it takes no filter, test or computed name. For run data called “secrets”, write inputs.secrets.',
    zh: '密钥必须单独写作 {{ secrets.NAME }}，不能使用过滤器、判断或动态名称。如需读取名为“secrets”的运行数据，请写 inputs.secrets。',
  })
}
