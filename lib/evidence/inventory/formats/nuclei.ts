import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { listOf, objectOf, textOf, textsOf, timeOf } from '@/lib/base/loose-json'
import { isIp } from '@/lib/base/tables/cells'
import { hasHeader } from '@/lib/base/tables/read-text'
import { idsIn } from '../identifiers'
import { type Entry, type Listing, ONLY_FINDINGS } from '../listing'
import { countHeadings } from '../table/headings'
import { type FormatReader, NO_HOST } from './format'

export const nuclei: FormatReader = {
  json: {
    recognises: (root) => listOf(root.list ?? root).some((result) => templateOf(objectOf(result))),
    read(root, listing) {
      for (const [index, result] of listOf(root.list ?? root).entries())
        readResult(objectOf(result), `#${index + 1}`, listing)
    },
  },
  text: {
    recognises: (text) =>
      text.split('\n', 100).some((line) => PRINTED.test(line)) && !hasHeader(text, countHeadings),
    read: readPrinted,
  },
}

/** As `-o` writes it: `[template:matcher] [http] [high] target ["extracted"]`, with `-ts` after a time. */
const PRINTED =
  /^(?:\[\d{4}-[\d :-]+\] )?\[([^\s\]:]+)(?::([^\]]*))?\] (\[failed\] |\[matched\] )?\[[a-z]+\] \[(?:info|low|medium|high|critical|unknown)\] (\S+)(?: \[([^\]]*)\])?/
const LOGGED = /^\[(INF|WRN|ERR|DBG|VER)\]|^\W*$/
const BANNER = /^([a-z][\w.+-]*)\/v?(\d+\.\d.*)$/i
const NO_RESULT: Phrase = { en: 'The line is not a result of nuclei.', zh: '该行不是 nuclei 的扫描结果。' }

function templateOf(result: JsonObject): string | null {
  return textOf(result['template-id'] ?? result.templateID)
}

function readPrinted(text: string, listing: Listing): void {
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    const [, templateID, matcher_name, status, host, extracted = ''] = PRINTED.exec(line) ?? []
    const extracted_results = extracted.replaceAll('"', '').split(',')
    const result = {
      templateID,
      matcher_name,
      host,
      extracted_results,
      'matcher-status': status !== '[failed] ',
    }
    if (templateID) readResult(result, `#${index + 1}`, listing)
    else if (!LOGGED.test(line)) listing.unread(NO_RESULT, `#${index + 1}`)
  }
}

/** Requests and replies may hold cookies and passwords, and are never read. */
function readResult(result: JsonObject, place: string, listing: Listing): void {
  listing.warn(ONLY_FINDINGS)
  const ip = textsOf(result.ip).find(isIp)
  const targets = textsOf([result.host, result.url, result['matched-at'], result.matched])
  const host = targets.map(hostOf).find(Boolean) ?? ip
  if (!host) {
    listing.unread(NO_HOST, place)
    return
  }
  listing.noteTime(timeOf(result.timestamp))
  // With -matcher-status, checks that found nothing are written too. They clear nothing.
  const isMatch = result['matcher-status'] !== false
  const stated = objectOf(objectOf(result.info).classification)['cve-id']
  const findings = isMatch ? idsIn([templateOf(result), ...textsOf(stated)].join(' ')) : []
  const software = isMatch ? listSoftware(result) : []
  for (const each of software.length > 0 ? software : [{}])
    listing.merge({ host, ip, place, findings, ...each })
}

function hostOf(target: string): string | null {
  if (isIp(target) && !/^[\d.]+[:/]/.test(target)) return target
  const url = target.includes('://') ? target.replace(/^.*?:\/\//, 'http://') : `http://${target}`
  return URL.canParse(url) && !/^http:\/\/[/\\]/.test(url)
    ? new URL(url).hostname.replace(/^\[|\]$/g, '')
    : null
}

/** A template's own product is only what it looks for, so just what the server showed counts. */
function listSoftware(result: JsonObject): Partial<Entry>[] {
  const template = templateOf(result) ?? ''
  if (!/detect|version|fingerprint/.test(template)) return []
  const banners = textsOf(result['extracted-results'] ?? result.extracted_results).flatMap((text) => {
    const [, product, version] = BANNER.exec(text) ?? []
    return product ? { product, version, banner: true } : []
  })
  const isCatalogue = ['tech-detect', 'fingerprinthub-web-fingerprints'].includes(template)
  const product = isCatalogue && textOf(result['matcher-name'] ?? result.matcher_name)
  return product ? [...banners, { product, banner: true }] : banners
}
