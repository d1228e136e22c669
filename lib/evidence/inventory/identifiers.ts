import { PackageURL } from 'packageurl-js'
import { isAppError } from '@/lib/base/errors'
import { isBlank, isUnknown } from '@/lib/base/tables/cells'
import type { Component } from '@/lib/evidence/model/component'
import { readSubject } from '@/lib/evidence/model/ids'

export type Identity = Pick<Component, 'vendor' | 'product' | 'version' | 'purl' | 'cpe'>

/** `null` for a placeholder such as N/A. */
export function given(text: string | null | undefined): string | null {
  if (!text) return null
  if (/\d/.test(text)) return text
  return isBlank(text) || isUnknown(text) || /^(noassertion|\*|#[a-z]+[!?])$/i.test(text) ? null : text
}

/** Takes the name and the version from the purl or the CPE where the file gives them nowhere else. */
export function identify(stated: Partial<Identity>): Identity {
  const { vendor = null, product = null, purl = null, cpe = null } = stated
  const version = given(stated.version)
  if (product && version) return { vendor, product, version, purl, cpe }
  const implied = [purl ? partsOfPurl(purl) : null, cpe ? partsOfCpe(cpe) : null]
  const part = (name: keyof Identity): string | null => implied[0]?.[name] ?? implied[1]?.[name] ?? null
  return {
    vendor: vendor ?? (product ? null : part('vendor')),
    product: product ?? part('product'),
    version: version ?? given(part('version')),
    purl,
    cpe,
  }
}

function partsOfPurl(purl: string): Partial<Identity> | null {
  try {
    const { namespace, name, version } = PackageURL.fromString(purl)
    return { product: namespace?.startsWith('@') ? `${namespace}/${name}` : name, version }
  } catch {
    return null
  }
}

function partsOfCpe(cpe: string): Partial<Identity> | null {
  const parts = /^cpe:(?:\/|2\.3:)[aoh]:(.+)/i.exec(cpe)?.[1]?.split(/(?<!\\):/)
  if (!parts) return null
  const [vendor, product, version, update] = parts.map((part) => given(part.replaceAll('\\', '')))
  return { vendor, product, version: version && update ? `${version} ${update}` : version }
}

/** The vulnerability ids in a text, in their usual spelling. */
export function idsIn(text: string): string[] {
  if (!/\d|GHSA/i.test(text)) return []
  try {
    return readSubject(text).ids
  } catch (error) {
    if (isAppError(error)) return []
    throw error
  }
}

/** A scanner's own ids, such as RHSA-2024:1234, stay as they are. */
export function findingIds(ids: (string | null)[]): string[] {
  return ids.flatMap((id) => (id ? [idsIn(id)[0] ?? id] : []))
}
