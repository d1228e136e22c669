import { expect, test } from 'vitest'
import { readInventory } from './read-inventory'

async function read(content) {
  const bom = typeof content === 'string' ? content : JSON.stringify({ bomFormat: 'CycloneDX', ...content })
  return (await readInventory({ fileName: 'shop.json', bytes: Buffer.from(bom) })).listing
}
const products = ({ components }) => components.map(({ product }) => product)
const NGINX = { type: 'application', name: 'nginx', version: '1.24.0' }
const JUNIT = { type: 'library', name: 'junit', version: '4.12', purl: 'pkg:maven/junit/junit@4.12' }

test.each([
  { ...JUNIT, scope: 'excluded' },
  { type: 'file', name: '/etc/nginx/nginx.conf' },
  { type: 'file', name: 'openssl.cnf', version: '3.0.2' },
  { type: 'file', name: 'LICENSE', version: '0.0.0-da39a3ee5e6b' },
  { type: 'cryptographic-asset', name: 'OpenSSL AES-128-GCM', version: '1.2' },
])('$name is not installed software, and leaving it out is told', async (entry) => {
  const listing = await read({ components: [{ ...entry, components: [NGINX] }] })
  expect(products(listing)).toEqual(['nginx'])
  expect(listing.warnings).toMatchObject([{ en: expect.stringMatching(/not matched\. \(1 row: #1\)/) }])

  const vulnerabilities = [{ id: 'CVE-2024-90001', affects: [{ ref: 'it' }] }]
  const reported = await read({ components: [{ ...entry, 'bom-ref': 'it' }], vulnerabilities })
  expect(reported.components).toMatchObject([{ product: entry.name, findings: ['CVE-2024-90001'] }])

  expect((await read({ components: [entry] })).components).toMatchObject([{ host: 'shop', product: null }])
})

test.each([
  { ...JUNIT, scope: 'optional' },
  { ...JUNIT, type: 'file' },
  { type: 'file', name: 'log4j-core', version: '2.14.1' },
  { type: 'file', name: '/app/lib/log4j-core-2.14.1.jar' },
  { type: 'file', name: '/usr/lib/libssl.so.1.1' },
  { type: 'file', name: '/usr/sbin/sshd' },
  { type: 'file', name: 'jquery-1.12.4.min.js' },
])('$name as a $type may be the only sign of its software, and stays', async (entry) => {
  expect(await read({ components: [entry] })).toMatchObject({
    components: [{ product: entry.name }],
    warnings: [],
  })
})

test('the manufacturer is the vendor before the supplier, alike in JSON and XML', async () => {
  const json = await read({
    metadata: { manufacture: { name: 'Globex' }, component: { name: 'Portal', version: '3' } },
    components: [
      { name: 'Gateway', version: '2', manufacturer: { name: 'Acme' }, supplier: { name: 'Reseller' } },
      { name: 'junit', scope: 'excluded' },
    ],
  })
  const xml = await read(`<bom><metadata><manufacture><name>Globex</name></manufacture>
    <component><name>Portal</name><version>3</version></component></metadata><components>
    <component><supplier><name>Reseller</name></supplier><manufacturer><name>Acme</name></manufacturer>
      <name>Gateway</name><version>2</version></component>
    <component><name>junit</name><scope>excluded</scope></component></components></bom>`)
  expect(json.components).toMatchObject([
    { product: 'Gateway', vendor: 'Acme' },
    { product: 'Portal', vendor: 'Globex' },
  ])
  expect(xml.components).toEqual(json.components)
})
