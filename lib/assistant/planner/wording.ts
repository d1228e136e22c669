import type { Guarded, Question } from './guards'
import type { Span } from './model'
import { ASKS_WHETHER, CONDITION_WORDS } from './words/conditions'

/** The links say what these words did, and "before you wipe it" is no order to give someone. */
const RELATION =
  /^(?:before|prior to|after|once) (?:(?:you|we) (?!have|are))?|^在(?=.*前$)|[之以]?[前后後]$|(?<=기) 전에$/gis
const CHECKING = /^.*?(?:检查|确认|查看|判断|核实|核查|排查|验证|看看?)(?:一下)?/
/** Only the start of a longer condition is repeated in each task under it, or the plan would be quadratic. */
const REPEATED = { whole: 300, start: 40 }

/** Quotes the parts of a text, each with the conditions that it stands under. */
export class Wording {
  constructor(
    private readonly text: string,
    private readonly folded: string,
  ) {}

  of(passage: Guarded): string {
    const own = this.quote(passage)
    const isOutside = ({ start }: Span): boolean => start < passage.start
    const leads = passage.guards.flatMap(({ question, said }) =>
      // A caution is shown far from its place, where a bare "otherwise" would mean nothing.
      passage.forbids && question.start !== said.start ? [question, said] : [said],
    )
    const outside = leads.filter(isOutside)
    const areShort =
      [...new Set(outside)].reduce((sum, { start, end }) => sum + end - start, 0) <= REPEATED.whole
    const words = [...new Set(outside.map((span) => this.lead(span, passage, areShort)))].filter(
      (lead) => !own.toLowerCase().startsWith(lead.toLowerCase()),
    )
    if (passage.forbiddenBy) words.push(`${this.quote(passage.forbiddenBy).replace(/[\s:：*]+$|^\*+/g, '')}:`)
    return [...words, passage.action?.relation ? own.replace(RELATION, '') : own].reduce(join)
  }

  /** As a statement that is true or not. */
  ofQuestion(question: Question): string {
    const text = this.quote(question).replace(/^[\s*#【[]+|[\s:：*】\]]+$/g, '')
    if (question.kind === 'if') return text.replace(CONDITION_WORDS, '').trim() || text
    const asked =
      question.kind === 'whether' && ASKS_WHETHER.exec(this.folded.slice(question.start, question.end))
    if (!asked) return text
    if (!asked[0].endsWith(' '))
      return text.replace(CHECKING, '').replace(/是否|是不(?=是)|有没(?=有)|(?<=有)无/, '') || text
    return this.quote({ start: question.start + asked.index + asked[0].length, end: question.end }) || text
  }

  private lead(span: Span, passage: Guarded, whole: boolean): string {
    const isAnswered =
      passage.forbids &&
      passage.guards.some(({ question, said }) => question === span && said.start !== span.start)
    if (whole || span.end - span.start <= REPEATED.start) return this.quote(span) + (isAnswered ? ' …' : '')
    return `${[...this.quote({ start: span.start, end: Math.min(span.end, span.start + 2 * REPEATED.start) })].slice(0, REPEATED.start).join('')}…`
  }

  /** Without the half of a Markdown emphasis whose other half lies outside it. */
  quote({ start, end }: Span): string {
    const passage = this.text.slice(start, end).trim()
    const isCut = this.text.endsWith('**', start) || this.text.startsWith('**', end)
    return isCut && passage.split('**').length === 2 ? passage.replace('**', '') : passage
  }
}

function join(lead: string, rest: string): string {
  if (/[:…]$/.test(lead)) return `${lead} ${rest}`
  return `${lead}${/\p{Script=Han}$/u.test(lead) ? '，' : ', '}${rest}`
}
