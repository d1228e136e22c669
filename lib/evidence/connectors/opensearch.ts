import type { Phrase } from '@/lib/base/language'
import type { Connector, ConnectorField } from './connector'
import type { Device } from './device'
import { BASIC_CREDENTIALS } from './opensearch-api'
import { checkLayout, type LogLayout, searchLogs } from './opensearch-logs'

/** They start as the Elastic Common Schema names them. */
function field(key: string, label: Phrase, initial: string, optional = true): ConnectorField {
  return { key, label, initial, optional }
}

export const opensearch: Connector = {
  name: { en: 'OpenSearch or Elasticsearch', zh: 'OpenSearch 或 Elasticsearch' },
  kind: 'siem',
  exampleAddress: 'https://search.example.internal:9200',
  credentials: [
    ...BASIC_CREDENTIALS,
    { key: 'apiKey', label: { en: 'Or an API key', zh: '或 API 密钥' }, optional: true },
  ],
  options: [
    {
      key: 'index',
      label: { en: 'Index', zh: '索引' },
      hint: {
        en: 'Such as nginx-*. Separate several indices or fields with commas.',
        zh: '如 nginx-*。多个索引或字段用逗号分隔。',
      },
    },
    {
      key: 'reads',
      label: { en: 'It holds', zh: '索引内容' },
      choices: [
        ['requests', { en: 'Access logs', zh: '访问日志' }],
        ['alerts', { en: 'Alerts', zh: '告警' }],
      ],
    },
    field('time', { en: 'Field of the time', zh: '时间字段' }, '@timestamp', false),
    field('request', { en: 'Fields of the request', zh: '请求字段' }, 'url.original'),
    field('rule', { en: 'Fields of the alert’s name', zh: '告警名称字段' }, 'rule.name'),
    field('source', { en: 'Fields of the caller', zh: '来源地址字段' }, 'source.ip'),
    field(
      'target',
      { en: 'Fields of the host', zh: '目标主机字段' },
      'destination.ip, host.name, url.domain',
    ),
    field('status', { en: 'Fields of the HTTP status', zh: 'HTTP 状态码字段' }, 'http.response.status_code'),
  ],
  isUntried: false,
  marksSuccess: false,
  test: async (device) => void (await checkLayout(device, layoutOf(device))),
  searches: {
    traces: (device, request, progress) => searchLogs(device, layoutOf(device), request, progress),
  },
}

function layoutOf({ options }: Device): LogLayout {
  const list = (key: string): string[] => (options[key] ?? '').split(/[\s,，]+/).filter(Boolean)
  return {
    index: list('index').join(','),
    reads: options.reads === 'alerts' ? 'alerts' : 'requests',
    time: options.time ?? '',
    ...{ request: list('request'), rule: list('rule'), source: list('source') },
    ...{ target: list('target'), status: list('status') },
  }
}
