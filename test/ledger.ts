// A hand-kept ledger of invented hosts. It knows nothing of the product, so its counts are independent.

export interface LedgerRow {
  /** `null` for the organisation's own. */
  unit: string | null
  /** As the ledger writes it. */
  written: string
  system: string
  host: string
  ip: string
  product: string
  version: string
  exposed: boolean
  level: string
  /** For a flaw in its product from 2.0.0 to below 2.10.0, as `publishFlaw` makes it. */
  affected: boolean
}

export interface LedgerOptions {
  units?: number
  hosts?: number
  /** One host in four runs one of these. */
  products?: string[]
  /** How the ledger writes a unit, by its name on the list. */
  spellings?: Record<string, string>
}

const PLACES = ['东城', '西城', '南湖', '北山', '新港', '青川', '临江', '高塘', '白沙', '长岭']
const KINDS = ['人民医院', '疾控中心', '妇幼保健院']
const SYSTEMS = ['办公系统', '门户网站', '挂号系统', '财务系统']
const BYSTANDERS = ['quietdb', 'plainproxy', 'calmcache']

export const LEDGER_PASSWORD = 'Tr0ub4dor-never-stored'

export function nameUnits(count: number): string[] {
  return Array.from({ length: count }, (_, at) => {
    const round = Math.floor(at / (PLACES.length * KINDS.length))
    const kind = KINDS[Math.floor(at / PLACES.length) % KINDS.length]
    return `${PLACES[at % PLACES.length]}区${round > 0 ? `第${round + 1}` : ''}${kind}`
  })
}

/** Every unit uses the same host names and private addresses. Every third unit has no affected host. */
export function generateLedger({
  units = 30,
  hosts = 800,
  products = ['gatekeeper'],
  spellings = {},
}: LedgerOptions = {}): { units: string[]; rows: LedgerRow[] } {
  const names = nameUnits(units)
  const owners = [null, ...names]
  const rows = owners.flatMap((unit, place) =>
    Array.from({ length: Math.ceil((hosts - place) / owners.length) }, (_, at): LedgerRow => {
      const turn = at + place
      const runsProduct = turn % 4 === 0
      const affected = runsProduct && place % 3 !== 2 && (at * 7 + place) % 5 < 3
      const software = runsProduct ? products : BYSTANDERS
      return {
        unit,
        written: spellings[unit ?? '本级'] ?? unit ?? '本级',
        system: SYSTEMS[Math.floor(at / 7) % SYSTEMS.length] as string,
        host: `srv-${String(at + 1).padStart(2, '0')}`,
        ip: `192.168.${Math.floor(at / 200)}.${(at % 200) + 10}`,
        product: software[(Math.floor(at / 4) + place) % software.length] as string,
        version: affected ? `2.${turn % 9}.1` : '2.12.0',
        exposed: turn % 12 === 0,
        level: at % 3 === 0 ? '三级' : '二级',
        affected,
      }
    }),
  )
  return { units: names, rows }
}

/** With a header. Column 9 is 等保级别, and column 10 holds passwords. */
export function tabulateLedger(rows: LedgerRow[]): string[][] {
  return [
    [
      '序号',
      '所属单位',
      '系统名称',
      '主机名',
      'IP地址',
      '软件名称',
      '版本',
      '是否对外',
      '等保级别',
      '登录密码',
    ],
    ...rows.map(({ written, system, host, ip, product, version, exposed, level }, at) => [
      ...[String(at + 1), written, system, host, ip, product, version],
      ...[exposed ? '是' : '否', level, LEDGER_PASSWORD],
    ]),
  ]
}

export function writeLedgerCsv(rows: LedgerRow[]): Buffer {
  return Buffer.from(tabulateLedger(rows).join('\r\n'))
}
