import type { Language, Phrase } from '@/lib/base/language'
import { chineseNumeral, present } from '@/lib/base/text'
import type { Block, Span } from '@/lib/report/document/model'
import { INCIDENT } from '@/lib/triage/rules/wording/summary'
import { basics } from './basics'
import { remediationOverParts, resultsOverParts } from './by-unit'
import type { Context, Section } from './context'
import { nextSteps } from './next-steps'
import { completeness, opening } from './opening'
import { workDone } from './work'

export function composeBody(context: Context, language: Language): Block[] {
  const sections = present(
    [completeness, basics, workDone, resultsOverParts, remediationOverParts, nextSteps].map((write) =>
      write(context),
    ),
  )
  return [
    paragraph(language, opening(context, language), context.verdict.incident ? ['strong', INCIDENT] : null),
    ...sections.flatMap((section, index) => sectionBlocks(section, index + 1, language)),
    paragraph(language, { en: 'This concludes the report.', zh: '特此报告。' }, null),
  ]
}

export function sectionBlocks({ heading, passages }: Section, number: number, language: Language): Block[] {
  const title = { en: `${number}. ${heading.en}`, zh: `${chineseNumeral(number)}、${heading.zh}` }
  return [
    { kind: 'heading', text: title[language] },
    ...passages.map(({ lead, text }, index) => {
      const runIn = lead && {
        en: `${number}.${index + 1} ${lead.en}.`,
        zh: `（${chineseNumeral(index + 1)}）${lead.zh}。`,
      }
      return paragraph(language, text, runIn ? ['lead', runIn] : null)
    }),
  ]
}

export function paragraph(language: Language, text: Phrase, first: [Span['style'], Phrase] | null): Block {
  const gap = language === 'en' ? ' ' : ''
  const spans = present<Span>([
    first && { style: first[0], text: first[1][language] + gap },
    { style: 'plain', text: text[language] },
  ])
  return { kind: 'paragraph', spans }
}
