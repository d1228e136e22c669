import type { Phrase } from '@/lib/base/language'
import { fold, say } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { VersionDoubt } from '@/lib/evidence/model/component'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import type { Ruling } from './judge'
import { isPlaceholderVersion } from './numbering'

const MOST_RANGES = 6

export function sourceOf({ source, record }: Claim): Phrase {
  if (source === 'typed') return say('本次排查录入的信息', 'what was entered for this triage')
  if (source === 'adp') return say(`${record}记录的补充数据（ADP）`, `the ADP data in ${record}`)
  const label = { cna: 'CVE', nvd: 'NVD', osv: 'OSV', cnvd: 'CNVD', threatbook: 'ThreatBook' }[source]
  return say(`${label}记录（${record}）`, `the ${label} record ${record}`)
}

export function describe(ranges: VersionRange[]): Phrase {
  const shown = ranges.slice(0, MOST_RANGES)
  const { zh, en } = rangesOf({
    vendor: null,
    name: '',
    ranges: shown,
    othersAffected: false,
    unaffected: [],
    fixedIn: [],
  })
  const more = ranges.length - shown.length
  return more > 0 ? say(`${zh}等${ranges.length}项`, `${en}; and ${more} more`) : say(zh, en)
}

function productOf({ name, distribution }: Claim): Phrase {
  if (!distribution) return say(fold(name), fold(name))
  const where = `${distribution.name} ${distribution.stream ?? distribution.release ?? ''}`.trim()
  return say(`${where}的${fold(name)}`, `${fold(name)} on ${where}`)
}

export function explain(ruling: Ruling, written: string): Phrase {
  const [version, source, product] = [fold(written), sourceOf(ruling.claim), productOf(ruling.claim)]
  const told = (zh: string, en: string): Phrase =>
    say(`据${source.zh}，${zh}。`, `According to ${source.en}, ${en}.`)
  const range = describe('range' in ruling ? [ruling.range] : ruling.claim.affected)
  const subject = say(`${product.zh} ${version}`.trim(), `${product.en} ${version}`.trim())
  const listsAny = ruling.claim.affected.length > 0
  switch (ruling.kind) {
    case 'inside':
      return told(`${subject.zh}在受影响范围内：${range.zh}`, `${subject.en} is affected: ${range.en}`)
    case 'affected-by-default': {
      const { unaffected = [] } = ruling.claim
      const safe = describe(unaffected)
      if (unaffected.length === 0)
        return told(
          `${product.zh}未另行列出的版本均受影响，包括${version}`,
          `every version of ${product.en} that is not listed is affected, including ${version}`,
        )
      return told(
        `${subject.zh}受影响，不受影响的只有${safe.zh}`,
        `${subject.en} is affected; only these are not: ${safe.en}`,
      )
    }
    case 'listed-safe':
      return told(
        `${subject.zh}属于不受影响的范围：${range.zh}`,
        `${subject.en} is among the unaffected versions: ${range.en}`,
      )
    case 'fixed':
      return told(
        `${subject.zh}已达到修复版本${ruling.fix}，受影响范围为${range.zh}`,
        `${subject.en} has the fix made in ${ruling.fix}; affected: ${range.en}`,
      )
    case 'outside':
      if (!listsAny) return told(`${product.zh}不受影响`, `${product.en} is not affected`)
      return told(
        `${subject.zh}不在受影响范围内：${range.zh}`,
        `${subject.en} is outside the affected versions: ${range.en}`,
      )
    case 'other-numbering':
      return say(
        `${subject.zh}的编号方式与${source.zh}所列范围（${range.zh}）不同，可能是安装包构建号或商品名，需核对产品自身显示的版本。`,
        `${subject.en} is not numbered like the range in ${source.en} (${range.en}). It may be an installer's build or a marketing name. Check the version that the product itself shows.`,
      )
    case 'unplaced':
      return say(
        `无法判断${subject.zh}是否在${source.zh}所列范围（${range.zh}）内，需核对完整版本号。`,
        `${subject.en} cannot be placed against the range in ${source.en} (${range.en}). Check the full version.`,
      )
    case 'undecided':
      return told(
        `${subject.zh}所在范围（${range.zh}）是否受影响尚不明确`,
        `${subject.en} is in a range that is left open: ${range.en}`,
      )
    case 'other-branch-fix':
      return told(
        `${subject.zh}已达到本分支的修复版本${ruling.fix}，但仍在另一分支的范围内（${range.zh}），需向厂商核对`,
        `${subject.en} has its branch's fix, ${ruling.fix}, but lies in another branch's range (${range.en}); check with the vendor`,
      )
    case 'unread':
      if (ruling.claim.incomplete) return ruling.claim.incomplete
      return say(
        `${source.zh}中${product.zh}的版本表述无法全部识别，不能据此排除${version}，需对照原文核对。`,
        `Not all of the versions of ${product.en} in ${source.en} could be read, so ${version} cannot be ruled out. Check the original.`,
      )
    case 'unlisted':
      if (!listsAny)
        return told(
          `涉及${product.zh}，但未说明${version}是否受影响`,
          `${product.en} is involved, but nothing is said of ${version}`,
        )
      return told(
        `${product.zh}的受影响范围为${range.zh}，但未说明${version}是否受影响`,
        `${product.en} is affected in ${range.en}, and nothing is said of ${version}`,
      )
  }
}

export function noVersion(claim: Claim, written: string | null): Phrase {
  const [source, product] = [sourceOf(claim), productOf(claim)]
  const shown = fold(written ?? '')
  const lead = !written
    ? say('台账未提供版本', 'The inventory gives no version')
    : isPlaceholderVersion(written)
      ? say(`“${shown}”是占位值，不是实际版本`, `"${shown}" is a placeholder, not a version`)
      : say(`无法识别版本“${shown}”`, `The version "${shown}" cannot be read`)
  const range = describe(claim.affected)
  const listed = claim.affected.length > 0 ? say(`（${range.zh}）`, ` (${range.en})`) : say('', '')
  return say(
    `${lead.zh}，需核对实际安装的版本；${source.zh}涉及${product.zh}${listed.zh}。`,
    `${lead.en}. Which version is installed? ${product.en} is named in ${source.en}${listed.en}.`,
  )
}

export function doubtfulName(claim: Claim, isOtherVendor: boolean): Phrase {
  const source = sourceOf(claim)
  const name = fold(isOtherVendor && claim.vendor ? `${claim.name} (${claim.vendor})` : claim.name)
  const doubt = isOtherVendor
    ? say('名称相同但厂商不同', 'The name is the same but the vendor is not')
    : say('名称相近但不相同', 'The name is similar but not the same')
  return say(
    `${doubt.zh}：${source.zh}涉及的是${name}，需确认是否为同一产品。`,
    `${doubt.en}: ${source.en} names ${name}. Is it the same product?`,
  )
}

export function otherLine(claim: Claim, version: string): Phrase {
  const [source, name, own] = [sourceOf(claim), fold(claim.name), fold(version)]
  return say(
    `${source.zh}涉及的是${name}，未列出${own}所在产品线的修复版本，需向厂商核对。`,
    `${name} is named in ${source.en}, which gives no fix for the line that ${own} is on. Check with the vendor.`,
  )
}

export function shortened(version: string, reading: string): Phrase {
  return say(
    `表格会把${reading}存成${version}，两者结论不同，需核对版本（写作v${version}即可确认）。`,
    `A spreadsheet saves ${reading} as ${version}, and their results differ. Check the version; write v${version} if it is right.`,
  )
}

export function packaged(claim: Claim): Phrase {
  const source = sourceOf(claim)
  const where = fold(claim.within ?? claim.distribution?.name ?? '')
  if (claim.within === claim.name) {
    return say(
      `据${source.zh}，${where}提供受影响的软件，需核对是否安装及其版本。`,
      `According to ${source.en}, ${where} ships the affected software. Check whether it is installed, and its version.`,
    )
  }
  return say(
    `${source.zh}涉及的是${where}中的${fold(claim.name)}，需核对该组件的来源和版本。`,
    `What ${source.en} covers is ${fold(claim.name)} in ${where}. Check where that package comes from, and its version.`,
  )
}

export function mangled({ cause, readings }: VersionDoubt): Phrase {
  const stored = cause === 'number' ? say('数字', 'a number') : say('日期', 'a date')
  const may =
    readings.length > 0
      ? say(`，原值可能是${readings.join('或')}`, `, so it may be ${readings.join(' or ')}`)
      : say('', '')
  return say(
    `表格把版本存成了${stored.zh}${may.zh}。`,
    `The spreadsheet stored the version as ${stored.en}${may.en}.`,
  )
}

export function patchLevel(claim: Claim): Phrase {
  const [source, range] = [sourceOf(claim), describe(claim.affected)]
  return say(
    `${source.zh}按补丁版本划定范围（${range.zh}），台账未提供补丁版本，需核对。`,
    `The range in ${source.en} is of patch levels (${range.en}), and the inventory gives none. Which patch is installed?`,
  )
}

export const DISAGREEMENT = say(
  '各来源说法不一，按较严的一方处理。',
  'The sources disagree, and the more cautious one counts.',
)
export const WHICH_PACKAGE = say(
  '需确认该产品是否包含此软件包。',
  'Check whether the product holds that package.',
)
export const BACKPORT = say(
  '但发行版可能在不改变上游版本号的情况下修复，需对照发行版公告核对软件包版本。',
  "But distributions backport fixes and keep the upstream number. Check the package against the distribution's advisory.",
)
export const BANNER = say(
  '但该版本取自服务标识，无法反映发行版的修复，需在主机上核对软件包版本。',
  "But the version comes from a banner, which cannot show a distribution's backported fix. Check the package on the host.",
)
export const OWN_KERNEL = say(
  '但发行版内核含有从其他版本移植的代码，需对照发行版公告核对。',
  "But a distribution's kernel holds code from other versions. Check the distribution's advisory.",
)
