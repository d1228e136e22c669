import { verbatim } from '@/lib/base/language'
import { fold, present } from '@/lib/base/text'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Match } from '@/lib/evidence/model/component'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { distributionName, releaseIn } from '../identity/distribution'
import { isLibrary } from '../identity/package'
import { SERVERS } from '../identity/vocabulary'
import { compact, findLibrariesInProse, findLibrary, findProducts } from './names'
import { DISTRIBUTIONS, LIBRARIES, type Library, REBUILDS } from './table'

/** A product holds a flawed library, as a copy of its own or by using its host's. */
export interface Holding {
  library: Library
  copy: 'own' | 'host'
}

const WEAKNESS =
  /(远程|本地)?(代码|命令)执行|(本地)?(权限提升|提权)|反序列化|任意|未授权|身份|认证|拒绝服务|越界|(堆|栈|整数|缓冲区)|信息泄|后门|供应链|存在|多个|高危|安全漏洞|漏洞|\b(remote code|rce|privilege|vulnerability)\b/i
const CALLED_A_LIBRARY =
  /^.{0,60}?\bis (an?|the) [^.]{0,80}\b(library|framework|parser|sdk|toolkit|package|crate|middleware|http client)\b/i

const NAMED_LIKE_A_LIBRARY =
  /^(apache |vmware )?(commons|spring|dubbo|mybatis|hibernate|hutool|logback|poi|cxf|axis|velocity)\b|(组件|框架|类库)$/i

const NATIVE = /^lib(?!r[ae]|er)[a-z]/i
/** Prose starts with the flawed product, or names it after the first "in". */
const FIRST_NAMED = /^(\w+)(?:.*?\bin (?:the )?(\w+))?/i

const mayBeAffected = (claim: Claim): boolean => claim.others !== 'unaffected' || claim.affected.length > 0

/** The table's library that a claim is about. */
function findClaimedLibrary({ name, vendor, ecosystem, aliases = [] }: Claim): Library | null {
  if (isLibrary(ecosystem))
    return LIBRARIES.find((each) => each.packages?.test(`${ecosystem}:${name}`)) ?? null
  return present([name, ...aliases].map((each) => findLibrary(each, vendor)))[0] ?? null
}

/** The libraries, runtimes and kernels that a flaw is in. Prose counts only where nothing names a product. */
export function findFlawedLibraries(
  claims: Claim[],
  { intelligence, facts }: { intelligence: Intelligence | null; facts: TypedFacts },
  readsProse: boolean,
): Library[] {
  const open = claims.filter(mayBeAffected)
  const known = open.flatMap((claim) => {
    const library = findClaimedLibrary(claim)
    // A distributor lists every package that has a copy, so its "tomcat" need not be where the flaw is.
    return library && (!claim.within || library.layer !== 'application') ? library : []
  })
  known.push(...present([facts.name ? findLibrary(facts.name.split(WEAKNESS)[0] ?? '') : null]))
  if (readsProse) {
    const { record, kevEntry: kev } = intelligence ?? {}
    known.push(...present([kev && findLibrary(kev.product, kev.vendor)]))
    known.push(...present([record?.title, record?.description]).flatMap(findLibrariesInProse))
  }
  if (known.length > 0) return [...new Set(known)]
  const description = intelligence?.record?.description ?? ''
  const other = describeOtherLibrary(open, description)
  if (other) return [other]
  const words = [facts.name ?? '', readsProse ? description : ''].flatMap(
    (text) => FIRST_NAMED.exec(text)?.slice(1) ?? [],
  )
  const name = present(words).find((word) => NATIVE.test(word))
  return name ? [{ name, layer: 'system', names: [], bundledBy: [], usedBy: [] }] : []
}

/** One that the table lacks, which only its sources can place in a product. */
function describeOtherLibrary(claims: Claim[], description: string): Library | null {
  const isProgram = ({ name, vendor }: Claim): boolean => {
    const last = name.replace(/\/v\d+$|-core$/, '').replace(/^.*[:/]/, '')
    return (
      name === 'toolchain' ||
      SERVERS.has(compact(last)) ||
      findProducts({ vendor, product: last, cpe: null }, null).length > 0
    )
  }
  const own = claims.filter(({ within, name }) => within !== name)
  if (own[0] === undefined || isProgram(own[0])) return null
  const native = own.find(({ name, ecosystem }) => !isLibrary(ecosystem) && NATIVE.test(name))
  const packaged = own.find(({ ecosystem }) => isLibrary(ecosystem))
  const isCalledSo = CALLED_A_LIBRARY.test(description) || NAMED_LIKE_A_LIBRARY.test(own[0].name)
  const claim = packaged ?? native ?? (isCalledSo ? own[0] : null)
  if (!claim) return null
  const layer = claim === native ? 'system' : 'application'
  const isInRedHat = claims.some(({ distribution }) => distribution?.name === 'redhat')
  const usedBy = [...listShippers(own), ...(isInRedHat ? REBUILDS : [])]
  return { name: fold(claim.name), layer, names: [], bundledBy: [], usedBy }
}

/** The distributions whose own advisories list the package. */
function listShippers(claims: Claim[]): string[] {
  const names = claims.flatMap(({ distribution, within }) =>
    distribution && !within ? distribution.name : [],
  )
  return DISTRIBUTIONS.filter((name) => names.includes(distributionName(name)))
}

/** Which of the flaw's libraries a component is, given the claims about it. `null` stands for any other package. */
export function findListed(claims: Claim[], libraries: Library[]): (Library | null)[] {
  const known = present(claims.map(findClaimedLibrary))
  // NVD also lists the products that bundle what is flawed.
  const isFlawed = claims.some(({ source }) => source !== 'nvd')
  const others = isFlawed ? [null, ...libraries.filter(({ names }) => names.length === 0)] : []
  return [...known, ...others]
}

export function indexHoldings(libraries: Library[]): Map<string, Holding> {
  const holdings = (copy: Holding['copy']): [string, Holding][] =>
    libraries.flatMap((library) =>
      library[copy === 'own' ? 'bundledBy' : 'usedBy'].map((name): [string, Holding] => [
        compact(name),
        { library, copy },
      ]),
    )
  return new Map([...holdings('host'), ...holdings('own')])
}

const IS_DISTRIBUTION = new Set(DISTRIBUTIONS.map(compact))

export const isDistribution = (products: string[]): boolean =>
  products.some((name) => IS_DISTRIBUTION.has(name))

/** The distribution itself says that this release's packages are not affected. */
export function isRuledOut(claims: Claim[], products: string[], written: string): boolean {
  const names = products.map((name) => (name === 'redhatenterprise' ? 'redhat' : distributionName(name)))
  const own = claims.filter(
    ({ distribution: theirs }) =>
      theirs && names.includes(theirs.name) && theirs.release === releaseIn(theirs.name, written),
  )
  return own.length > 0 && !own.some(mayBeAffected)
}

export function doubtHolder({ library, copy }: Holding, written: string): Match {
  const product = fold(written)
  const holds =
    library.layer === 'kernel' ? { en: 'the Linux kernel', zh: 'Linux内核' } : verbatim(library.name)
  const reason =
    copy === 'own'
      ? {
          en: `${product} may carry its own copy of ${holds.en}. Check on the host or with the vendor.`,
          zh: `${product}可能自带一份${holds.zh}，需在主机上或向厂商核对。`,
        }
      : {
          en: `A host that runs ${product} usually has ${holds.en}, and the inventory gives no version of it. Check it on the host.`,
          zh: `运行${product}的主机通常装有${holds.zh}，台账未提供其版本，需核对。`,
        }
  return { status: 'unknown', reason, holds }
}
