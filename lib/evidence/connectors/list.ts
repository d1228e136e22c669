import type { Connector } from './connector'
import { opensearch } from './opensearch'
import { qingteng } from './qingteng'
import { tdp } from './tdp'
import { wazuh } from './wazuh'

/** A key is stored with the admin's settings, so it never changes. */
export const CONNECTORS = { tdp, qingteng, opensearch, wazuh } satisfies Record<string, Connector>

export type ConnectorType = keyof typeof CONNECTORS
export const CONNECTOR_TYPES = Object.keys(CONNECTORS) as ConnectorType[]
