import { type Phrase, verbatim } from '@/lib/base/language'
import type { VersionDoubt } from '@/lib/base/tables/sheet'
import { fold } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import { rangesOf } from '@/lib/evidence/model/describe-ranges'
import { SOURCE_WORDS } from '@/lib/evidence/model/sources'
import type { VersionRange } from '@/lib/evidence/model/vulnerability'
import type { Ruling } from './judge'
import { isPlaceholderVersion } from './numbering'

const MOST_RANGES = 6

export function sourceOf({ source, record }: Claim): Phrase {
  if (source === 'typed') return { en: 'what was entered for this triage', zh: '本次排查录入的信息' }
  if (source === 'adp') return { en: `the ADP data in ${record}`, zh: `${record}记录的补充数据（ADP）` }
  const label = SOURCE_WORDS[source === 'cna' ? 'cve' : source].name.en
  return { en: `the ${label} record ${record}`, zh: `${label}记录（${record}）` }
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
  return more > 0 ? { en: `${en}; and ${more} more`, zh: `${zh}等${ranges.length}项` } : { en, zh }
}

function productOf({ name, distribution }: Claim): Phrase {
  if (!distribution) return verbatim(fold(name))
  const where = `${distribution.name} ${distribution.stream ?? distribution.release ?? ''}`.trim()
  return { en: `${fold(name)} on ${where}`, zh: `${where}的${fold(name)}` }
}

export function explain(ruling: Ruling, written: string): Phrase {
  const [version, source, product] = [fold(written), sourceOf(ruling.claim), productOf(ruling.claim)]
  const told = ({ en, zh }: Phrase): Phrase => ({
    en: `According to ${source.en}, ${en}.`,
    zh: `据${source.zh}，${zh}。`,
  })
  const range = describe('range' in ruling ? [ruling.range] : ruling.claim.affected)
  const subject = { en: `${product.en} ${version}`.trim(), zh: `${product.zh} ${version}`.trim() }
  const listsAny = ruling.claim.affected.length > 0
  switch (ruling.kind) {
    case 'inside':
      return told({
        en: `${subject.en} is affected: ${range.en}`,
        zh: `${subject.zh}在受影响范围内：${range.zh}`,
      })
    case 'affected-by-default': {
      const { unaffected = [] } = ruling.claim
      const safe = describe(unaffected)
      if (unaffected.length === 0)
        return told({
          en: `every version of ${product.en} that is not listed is affected, including ${version}`,
          zh: `${product.zh}未另行列出的版本均受影响，包括${version}`,
        })
      return told({
        en: `${subject.en} is affected; only these are not: ${safe.en}`,
        zh: `${subject.zh}受影响，不受影响的只有${safe.zh}`,
      })
    }
    case 'listed-safe':
      return told({
        en: `${subject.en} is among the unaffected versions: ${range.en}`,
        zh: `${subject.zh}属于不受影响的范围：${range.zh}`,
      })
    case 'fixed':
      return told({
        en: `${subject.en} has the fix made in ${ruling.fix}; affected: ${range.en}`,
        zh: `${subject.zh}已达到修复版本${ruling.fix}，受影响范围为${range.zh}`,
      })
    case 'outside':
      if (!listsAny) return told({ en: `${product.en} is not affected`, zh: `${product.zh}不受影响` })
      return told({
        en: `${subject.en} is outside the affected versions: ${range.en}`,
        zh: `${subject.zh}不在受影响范围内：${range.zh}`,
      })
    case 'other-numbering':
      return {
        en: `${subject.en} is not numbered like the range in ${source.en} (${range.en}). It may be an installer's build or a marketing name. Check the version that the product itself shows.`,
        zh: `${subject.zh}的编号方式与${source.zh}所列范围（${range.zh}）不同，可能是安装包构建号或商品名，需核对产品自身显示的版本。`,
      }
    case 'unplaced':
      return {
        en: `${subject.en} cannot be placed against the range in ${source.en} (${range.en}). Check the full version.`,
        zh: `无法判断${subject.zh}是否在${source.zh}所列范围（${range.zh}）内，需核对完整版本号。`,
      }
    case 'undecided':
      return told({
        en: `${subject.en} is in a range that is left open: ${range.en}`,
        zh: `${subject.zh}所在范围（${range.zh}）是否受影响尚不明确`,
      })
    case 'other-branch-fix':
      return told({
        en: `${subject.en} has its branch's fix, ${ruling.fix}, but lies in another branch's range (${range.en}); check with the vendor`,
        zh: `${subject.zh}已达到本分支的修复版本${ruling.fix}，但仍在另一分支的范围内（${range.zh}），需向厂商核对`,
      })
    case 'unread':
      if (ruling.claim.incomplete) return ruling.claim.incomplete
      return {
        en: `Not all of the versions of ${product.en} in ${source.en} could be read, so ${version} cannot be ruled out. Check the original.`,
        zh: `${source.zh}中${product.zh}的版本表述无法全部识别，不能据此排除${version}，需对照原文核对。`,
      }
    case 'unlisted':
      if (!listsAny)
        return told({
          en: `${product.en} is involved, but nothing is said of ${version}`,
          zh: `涉及${product.zh}，但未说明${version}是否受影响`,
        })
      return told({
        en: `${product.en} is affected in ${range.en}, and nothing is said of ${version}`,
        zh: `${product.zh}的受影响范围为${range.zh}，但未说明${version}是否受影响`,
      })
  }
}

export function noVersion(claim: Claim, written: string | null): Phrase {
  const [source, product] = [sourceOf(claim), productOf(claim)]
  const shown = fold(written ?? '')
  const lead = !written
    ? { en: 'The inventory gives no version', zh: '台账未提供版本' }
    : isPlaceholderVersion(written)
      ? { en: `"${shown}" is a placeholder, not a version`, zh: `“${shown}”是占位值，不是实际版本` }
      : { en: `The version "${shown}" cannot be read`, zh: `无法识别版本“${shown}”` }
  const range = describe(claim.affected)
  const listed = claim.affected.length > 0 ? { en: ` (${range.en})`, zh: `（${range.zh}）` } : verbatim('')
  return {
    en: `${lead.en}. Which version is installed? ${product.en} is named in ${source.en}${listed.en}.`,
    zh: `${lead.zh}，需核对实际安装的版本；${source.zh}涉及${product.zh}${listed.zh}。`,
  }
}

export function doubtfulName(claim: Claim, isOtherVendor: boolean): Phrase {
  const source = sourceOf(claim)
  const name = fold(isOtherVendor && claim.vendor ? `${claim.name} (${claim.vendor})` : claim.name)
  const doubt = isOtherVendor
    ? { en: 'The name is the same but the vendor is not', zh: '名称相同但厂商不同' }
    : { en: 'The name is similar but not the same', zh: '名称相近但不相同' }
  return {
    en: `${doubt.en}: ${source.en} names ${name}. Is it the same product?`,
    zh: `${doubt.zh}：${source.zh}涉及的是${name}，需确认是否为同一产品。`,
  }
}

export function otherLine(claim: Claim, version: string): Phrase {
  const [source, name, own] = [sourceOf(claim), fold(claim.name), fold(version)]
  return {
    en: `${name} is named in ${source.en}, which gives no fix for the line that ${own} is on. Check with the vendor.`,
    zh: `${source.zh}涉及的是${name}，未列出${own}所在产品线的修复版本，需向厂商核对。`,
  }
}

export function shortened(version: string, reading: string): Phrase {
  return {
    en: `A spreadsheet saves ${reading} as ${version}, and their results differ. Check the version; write v${version} if it is right.`,
    zh: `表格会把${reading}存成${version}，两者结论不同，需核对版本（写作v${version}即可确认）。`,
  }
}

export function packaged(claim: Claim): Phrase {
  const source = sourceOf(claim)
  const where = fold(claim.within ?? claim.distribution?.name ?? '')
  if (claim.within === claim.name) {
    return {
      en: `According to ${source.en}, ${where} ships the affected software. Check whether it is installed, and its version.`,
      zh: `据${source.zh}，${where}提供受影响的软件，需核对是否安装及其版本。`,
    }
  }
  return {
    en: `What ${source.en} covers is ${fold(claim.name)} in ${where}. Check where that package comes from, and its version.`,
    zh: `${source.zh}涉及的是${where}中的${fold(claim.name)}，需核对该组件的来源和版本。`,
  }
}

export function mangled({ cause, readings }: VersionDoubt): Phrase {
  const stored = cause === 'number' ? { en: 'a number', zh: '数字' } : { en: 'a date', zh: '日期' }
  const may =
    readings.length > 0
      ? { en: `, so it may be ${readings.join(' or ')}`, zh: `，原值可能是${readings.join('或')}` }
      : verbatim('')
  return {
    en: `The spreadsheet stored the version as ${stored.en}${may.en}.`,
    zh: `表格把版本存成了${stored.zh}${may.zh}。`,
  }
}

export function patchLevel(claim: Claim): Phrase {
  const [source, range] = [sourceOf(claim), describe(claim.affected)]
  return {
    en: `The range in ${source.en} is of patch levels (${range.en}), and the inventory gives none. Which patch is installed?`,
    zh: `${source.zh}按补丁版本划定范围（${range.zh}），台账未提供补丁版本，需核对。`,
  }
}

export const DISAGREEMENT = {
  en: 'The sources disagree, and the more cautious one counts.',
  zh: '各来源说法不一，按较严的一方处理。',
}
export const WHICH_PACKAGE = {
  en: 'Check whether the product holds that package.',
  zh: '需确认该产品是否包含此软件包。',
}
export const BACKPORT = {
  en: "But distributions backport fixes and keep the upstream number. Check the package against the distribution's advisory.",
  zh: '但发行版可能在不改变上游版本号的情况下修复，需对照发行版公告核对软件包版本。',
}
export const BANNER = {
  en: "But the version comes from a banner, which cannot show a distribution's backported fix. Check the package on the host.",
  zh: '但该版本取自服务标识，无法反映发行版的修复，需在主机上核对软件包版本。',
}
export const OWN_KERNEL = {
  en: "But a distribution's kernel holds code from other versions. Check the distribution's advisory.",
  zh: '但发行版内核含有从其他版本移植的代码，需对照发行版公告核对。',
}

export function listedRelease(release: string): Phrase {
  return {
    en: `What was entered for this triage lists ${release} as affected, and nothing shows that this host is patched.`,
    zh: `本次排查录入的信息将${release}列为受影响，且没有记录表明该主机已安装补丁。`,
  }
}

export function namedAsset(address: string): Phrase {
  return {
    en: `What was entered for this triage names this asset by its address, ${address}.`,
    zh: `本次排查录入的信息按地址${address}指明了该资产。`,
  }
}
