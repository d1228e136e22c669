import { type Phrase, verbatim } from '@/lib/base/language'
import { COMMA, fold, join, linesOf, listOf, present, quoted, sentences, stop, typed } from '@/lib/base/text'
import { citationOf, describeChance, describeCitation } from '@/lib/evidence/model/describe-sources'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import { RATINGS } from '@/lib/evidence/model/typed-facts'
import type { TriageCase } from '@/lib/triage/rules/case'
import { resolveFacts } from '@/lib/triage/rules/verdict/facts'
import { describeScore, RATING_NAMES } from '@/lib/triage/rules/wording/cvss'
import { publishedRecord } from '@/lib/triage/rules/wording/known'
import { mainWeakness } from '@/lib/triage/rules/wording/weaknesses'
import type { Context, Section } from './context'
import { flawCount } from './counts'
import type { Flaw } from './flaws'
import { describeRecord, type FlawContext, SAMPLE } from './record'
import { describeTypedVersions, isNoticesWord } from './typed-versions'
import { SECTION_NAMES } from './wording'

/** What is known about the flaw itself: the notice's word and the Chinese databases', then foreign sources. */
export function writeBasics(context: Context): Section | null {
  const [flaw, ...rest] = context.flaws
  const own = flaw?.triage && { ...context, triage: flaw.triage }
  const paragraphs =
    rest.length > 0
      ? [describeMany(context)]
      : own
        ? [
            sentences(identity(flaw), byNotice(own), listings(own), byAnalyst(own)),
            sentences(describeRecord(own), exploitation(own), epss(own), gaps(own.triage)),
          ]
        : []
  const passages = paragraphs.filter(({ zh }) => zh).map((text) => ({ text }))
  return passages.length > 0
    ? {
        heading:
          rest.length > 0 ? { ...SECTION_NAMES.basics, en: 'The vulnerabilities' } : SECTION_NAMES.basics,
        passages,
      }
    : null
}

function describeMany({ flaws, see }: Context): Phrase {
  const triages = present(flaws.map(({ triage }) => triage))
  const rated = RATINGS.map((rating) => {
    const count = triages.filter(({ notice }) => notice.rating === rating).length
    return (
      count > 0 && { en: `${count} ${RATING_NAMES[rating].en}`, zh: `${RATING_NAMES[rating].zh}${count}个` }
    )
  })
  const ratings = listOf(present(rated))
  const exploited = triages.filter((triage) => resolveFacts(triage).facts.exploited === 'yes').length
  const all = flawCount(flaws.length)
  return sentences(
    stop(
      join(
        [
          { en: `this report covers ${all.en}`, zh: `本次排查涉及${all.zh}` },
          ratings.zh !== '' && {
            en: `which the notice rates as ${ratings.en}`,
            zh: `按通知定级，${ratings.zh}`,
          },
          exploited > 0 && {
            en: `and ${exploited} of them known to be exploited`,
            zh: `其中${exploited}个已遭在野利用`,
          },
        ],
        COMMA,
      ),
    ),
    see.flaws && {
      en: `Their ids, severity and versions are in ${see.flaws.en}, with sources.`,
      zh: `各漏洞的编号、危害程度、受影响及修复版本见${see.flaws.zh}。`,
    },
  )
}

function identity({ ids }: Flaw): Phrase | null {
  if (ids.length === 0) return { en: 'The flaw has no public id on record.', zh: '该漏洞未登记公开编号。' }
  const { en, zh } = listOf(ids.map(verbatim))
  return ids.length > 1 ? { en: `The flaw is known as ${en}.`, zh: `该漏洞编号为${zh}。` } : null
}

/** The typed product and versions, as clauses. The typed fix and indicators are pasted prose, and stay out. */
function listTyped({ facts }: TriageCase): Phrase[] {
  const products = listOf(linesOf(facts.product))
  const [affected, fixed] = [
    describeTypedVersions(facts.versions, facts),
    describeTypedVersions(facts.fixedIn ?? facts.unaffected, facts),
  ]
  return present([
    products.zh !== '' && { en: `it concerns ${products.en}`, zh: `涉及${products.zh}` },
    affected && { en: `the affected versions are ${affected.en}`, zh: `受影响版本为${affected.zh}` },
    fixed && { en: `it is fixed in ${fixed.en}`, zh: `修复版本为${fixed.zh}` },
  ])
}

function credit(source: Phrase, clauses: Phrase[], conditions: string | null | undefined): Phrase | null {
  const { en, zh } = join(clauses, { en: '; ', zh: '，' })
  const said = present([
    clauses.length > 0 && { en: `According to ${source.en}, ${en}.`, zh: `据${source.zh}，该漏洞${zh}。` },
    quoted({ en: 'Conditions', zh: '利用条件' }, conditions),
  ])
  return said.length > 0 ? sentences(...said) : null
}

function byNotice({ triage }: FlawContext): Phrase | null {
  const { notice, facts } = triage
  const rating = notice.rating && RATING_NAMES[notice.rating]
  const clauses = present([
    rating && { en: `the flaw is rated ${rating.en}`, zh: `危害级别为${rating.zh}` },
    notice.exploited && { en: 'it is being exploited', zh: '已遭在野利用' },
    ...(isNoticesWord(facts) ? listTyped(triage) : []),
  ])
  return credit({ en: 'the notice', zh: '通知' }, clauses, isNoticesWord(facts) ? facts.conditions : null)
}

function byAnalyst({ triage }: FlawContext): Phrase | null {
  const { facts } = triage
  const cwe = typed(facts.weakness)
  const name = mainWeakness(present([cwe]))?.name
  const score = facts.score !== null && describeScore(facts.score, null)
  const clauses = present([
    ...(isNoticesWord(facts) ? [] : listTyped(triage)),
    cwe !== null &&
      (name
        ? { en: `it is a case of ${name.en} (${cwe})`, zh: `类型为${name.zh}（${cwe}）` }
        : { en: `it is a case of ${cwe}`, zh: `类型为${cwe}` }),
    score && { en: `it has ${score.en}`, zh: score.zh },
    facts.exploited && { en: 'it is being exploited', zh: '已遭在野利用' },
  ])
  return credit(
    { en: 'our analysts', zh: '分析人员掌握的情况' },
    clauses,
    isNoticesWord(facts) ? null : facts.conditions,
  )
}

/** What the Chinese databases call the flaw, and where the sources differ. */
function listings({ triage: { intelligence } }: FlawContext): Phrase | null {
  const listed = (intelligence?.listings ?? []).map(({ source, id, title, rating }) => {
    const [name, called, rated] = [SOURCE_WORDS[source].name, typed(title), rating && RATING_NAMES[rating]]
    const clauses = [
      { en: `${name.en} lists the flaw as ${fold(id)}`, zh: `${name.zh}收录该漏洞，编号为${fold(id)}` },
      called !== null && { en: `under the title “${called}”`, zh: `名称为“${called}”` },
      rated && { en: `and rates it ${rated.en}`, zh: `危害级别为${rated.zh}` },
    ]
    return stop(join(clauses, COMMA))
  })
  // Differing scores are given with the record, and differing ranges with the hosts that they decide.
  const onState = intelligence?.disagreements?.find(({ about }) => about === 'state')?.phrase
  const lines = present([...listed, onState])
  return lines.length > 0 ? sentences(...lines) : null
}

function epss({ triage, day }: FlawContext): Phrase | null {
  const score = publishedRecord(triage) && triage.intelligence?.epss
  if (!score) return null
  const [chance, date] = [describeChance(score.probability), score.date ? day(score.date) : null]
  return {
    en: `FIRST's EPSS model${date ? ` (${date.en})` : ''} puts the chance of exploitation within 30 days at ${chance}.`,
    zh: `据FIRST的EPSS模型${date ? `（${date.zh}）` : ''}预测，该漏洞30天内被利用的概率为${chance}。`,
  }
}

function exploitation({ triage, day }: FlawContext): Phrase | null {
  const { intelligence } = triage
  const record = publishedRecord(triage)
  if (!intelligence?.kev && record?.notesExploitation) {
    const { en, zh } = describeCitation(record.cites?.exploitation ?? citationOf(record), record.id)
    return stop({ en: `${en} notes exploitation in the wild`, zh: `${zh}注明该漏洞已遭在野利用` })
  }
  // That one catalog lacks a flaw would only argue with whoever says that it is exploited.
  if (!intelligence?.kev && resolveFacts(triage).facts.exploited !== 'no') return null
  const source = intelligence?.sources.find((each) => each.source === 'kev')
  const released = source?.date ? day(source.date) : null
  const note = join(
    [
      verbatim('KEV'),
      source?.origin === 'sample' && SAMPLE,
      released && { en: `release of ${released.en}`, zh: `${released.zh}版` },
    ],
    COMMA,
  )
  const catalog = {
    en: `CISA's Known Exploited Vulnerabilities catalog (${note.en})`,
    zh: `美国CISA已知被利用漏洞目录（${note.zh}）`,
  }
  if (!intelligence?.kev)
    return { en: `${catalog.en} does not list the flaw.`, zh: `${catalog.zh}未收录该漏洞。` }
  const added = intelligence.kevEntry && day(intelligence.kevEntry.addedOn)
  const clauses = [
    {
      en: `according to ${catalog.en}, the flaw is exploited in the wild`,
      zh: `据${catalog.zh}，该漏洞已遭在野利用`,
    },
    added && { en: `it was listed on ${added.en}`, zh: `于${added.zh}被收录` },
    intelligence.kevEntry?.ransomware && {
      en: 'it has been used in ransomware attacks',
      zh: '曾被用于勒索攻击',
    },
  ]
  return stop(join(clauses, { en: '; ', zh: '，' }))
}

/** What no source could tell. The completeness notice repeats it only if the level turns on it. */
function gaps(triage: TriageCase): Phrase | null {
  const { exploited, severe } = resolveFacts(triage).facts
  const missing = present([
    severe === 'unknown' && { en: 'how severe it is', zh: '的危害等级' },
    exploited === 'unknown' && { en: 'whether it is exploited in the wild', zh: '是否已遭在野利用' },
  ])
  const { en, zh } = join(missing, { en: ' or ', zh: '及' })
  return missing.length > 0 ? { en: `It is not known ${en}.`, zh: `该漏洞${zh}尚不明确。` } : null
}
