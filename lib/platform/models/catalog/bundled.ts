import type { Catalog, Listing } from '../types'

// Figures are from models.dev (MIT, github.com/anomalyco/models.dev); those of OpenAI, Kimi and GLM partly by way
// of the list that pi (MIT, github.com/earendil-works/pi) generates from it. Where a maker limits the input
// below the context, the window is that limit. qwen3.6-plus has the figures of Flocks' catalog. DeepSeek's (at peak
// hours) and Claude 5's are from their makers' docs.

type Prices = [input: number, output: number, ...tiers: [above: number, input: number, output: number][]]

function listed(window: number, output: number, prices?: Prices): Listing {
  if (!prices) return { window, output }
  const [input, perOutput, ...rest] = prices
  const tiers = rest.map(([above, input, output]) => ({ above, input, output }))
  return { window, output, price: { input, output: perOutput, ...(tiers.length > 0 && { tiers }) } }
}

const fixed = (listing: Listing): Listing => ({ ...listing, fixedTemperature: true })

export const BUNDLED_CATALOG: Catalog = {
  'alibaba-cn': {
    name: 'Alibaba (China)',
    api: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    models: {
      'qwen3.7-max': listed(1_000_000, 131_072),
      'qwen3.7-plus': listed(1_000_000, 64_000),
      'qwen3.6-plus': listed(991_000, 64_000, [0.276, 1.651, [256_000, 1.101, 6.602]]),
      'qwen3.6-flash': listed(1_000_000, 65_536),
      'qwen3.5-plus': listed(1_000_000, 65_536, [
        0.115,
        0.688,
        [128_000, 0.287, 1.72],
        [256_000, 0.573, 3.44],
      ]),
      'qwen3-max': listed(262_144, 65_536, [0.359, 1.434, [32_000, 0.574, 2.294], [128_000, 1.004, 4.014]]),
      'qwen3-coder-plus': listed(1_048_576, 65_536),
      'qwen3-235b-a22b': listed(131_072, 16_384),
      'qwen3-32b': listed(131_072, 16_384),
      'qwen-max': listed(131_072, 8_192, [0.345, 1.377]),
      'qwen-plus': listed(1_000_000, 32_768, [
        0.115,
        0.287,
        [128_000, 0.345, 2.868],
        [256_000, 0.689, 6.881],
      ]),
      'qwen-flash': listed(1_000_000, 32_768, [
        0.022,
        0.216,
        [128_000, 0.087, 0.861],
        [256_000, 0.173, 1.721],
      ]),
      'qwen-turbo': listed(1_000_000, 16_384, [0.044, 0.087]),
      'deepseek-v3': listed(65_536, 8_192, [0.287, 1.147]),
      'deepseek-r1': listed(131_072, 16_384, [0.574, 2.294]),
    },
  },
  deepseek: {
    name: 'DeepSeek',
    api: 'https://api.deepseek.com',
    models: {
      'deepseek-flash': listed(1_000_000, 384_000, [0.3, 1.2]),
      'deepseek-v4-pro': listed(1_000_000, 384_000, [1.32, 3.96]),
      'deepseek-v4-flash': listed(1_000_000, 384_000, [0.3, 1.2]),
    },
  },
  anthropic: {
    name: 'Anthropic',
    api: 'https://api.anthropic.com/v1',
    models: {
      'claude-fable-5-2': fixed(listed(1_000_000, 128_000, [8, 40])),
      'claude-fable-5-1': fixed(listed(1_000_000, 128_000, [10, 50])),
      'claude-opus-5-5': fixed(listed(1_000_000, 128_000, [4, 20])),
      'claude-opus-5': fixed(listed(1_000_000, 128_000, [5, 25])),
      'claude-opus-4-7': fixed(listed(1_000_000, 128_000, [5, 25])),
      'claude-opus-4-6': listed(1_000_000, 128_000, [5, 25]),
      'claude-opus-4-5': listed(200_000, 64_000),
      'claude-opus-4-5-20251101': listed(200_000, 64_000),
      'claude-sonnet-5-5': fixed(listed(1_000_000, 128_000, [2, 10])),
      'claude-sonnet-5': fixed(listed(1_000_000, 128_000, [2, 10])),
      'claude-sonnet-4-6': listed(1_000_000, 128_000, [3, 15]),
      'claude-sonnet-4-5': listed(200_000, 64_000, [3, 15]),
      'claude-sonnet-4-5-20250929': listed(200_000, 64_000, [3, 15]),
      'claude-sonnet-4-20250514': listed(200_000, 64_000, [3, 15]),
      'claude-haiku-5-5': fixed(listed(1_000_000, 128_000)),
      'claude-haiku-4-5': listed(200_000, 64_000, [1, 5]),
      'claude-haiku-4-5-20251001': listed(200_000, 64_000, [1, 5]),
    },
  },
  openai: {
    name: 'OpenAI',
    api: 'https://api.openai.com/v1',
    models: {
      'gpt-5.6': fixed(listed(922_000, 128_000)),
      'gpt-5.6-sol': fixed(listed(922_000, 128_000)),
      'gpt-5.6-terra': fixed(listed(922_000, 128_000)),
      'gpt-5.6-luna': fixed(listed(922_000, 128_000)),
      'gpt-5.5': fixed(listed(922_000, 128_000)),
      'gpt-5.2': fixed(listed(272_000, 128_000, [1.75, 14])),
      'gpt-5.1': fixed(listed(272_000, 128_000, [1.25, 10])),
      'gpt-5': fixed(listed(272_000, 128_000, [1.25, 10])),
      'gpt-5-mini': fixed(listed(272_000, 128_000, [0.25, 2])),
      'gpt-5-nano': fixed(listed(272_000, 128_000, [0.05, 0.4])),
      'gpt-4.1': listed(1_047_576, 32_768, [2, 8]),
      'gpt-4.1-mini': listed(1_047_576, 32_768, [0.4, 1.6]),
      'gpt-4.1-nano': listed(1_047_576, 32_768, [0.1, 0.4]),
      'gpt-4o': listed(128_000, 16_384, [2.5, 10]),
      'gpt-4o-mini': listed(128_000, 16_384, [0.15, 0.6]),
      'gpt-4-turbo': listed(128_000, 4_096, [10, 30]),
      o3: fixed(listed(200_000, 100_000, [2, 8])),
      'o3-mini': fixed(listed(200_000, 100_000, [1.1, 4.4])),
    },
  },
  google: {
    name: 'Google',
    api: 'https://generativelanguage.googleapis.com/v1beta/openai',
    models: {
      'gemini-3.5-flash': listed(1_048_576, 65_536, [1.5, 9]),
      'gemini-3.1-pro-preview': listed(1_048_576, 65_536, [2, 12, [200_000, 4, 18]]),
      'gemini-3-flash-preview': listed(1_048_576, 65_536, [0.5, 3]),
    },
  },
  zhipuai: {
    name: 'Zhipu AI',
    api: 'https://open.bigmodel.cn/api/paas/v4',
    models: {
      'glm-5.3': listed(1_000_000, 131_072),
      'glm-5.2': listed(1_000_000, 131_072),
      'glm-5.1': listed(200_000, 131_072),
      'glm-5': listed(204_800, 131_072),
      'glm-5-turbo': listed(200_000, 131_072),
      'glm-4.7': listed(204_800, 131_072),
      'glm-4.6': listed(204_800, 131_072),
      'glm-4.5-air': listed(131_072, 98_304),
    },
  },
  moonshotai: {
    name: 'Moonshot AI',
    api: 'https://api.moonshot.ai/v1',
    models: {
      'kimi-k3': fixed(listed(1_048_576, 131_072)),
      'kimi-k2.7-code': fixed(listed(262_144, 262_144, [0.95, 4])),
      'kimi-k2.6': fixed(listed(262_144, 262_144, [0.95, 4])),
      'kimi-k2.5': fixed(listed(262_144, 262_144, [0.6, 3])),
      'kimi-k2-thinking': listed(262_144, 262_144, [0.6, 2.5]),
      'kimi-k2-turbo-preview': listed(262_144, 262_144, [2.4, 10]),
      'kimi-k2-0905-preview': listed(262_144, 262_144, [0.6, 2.5]),
      'kimi-k2-0711-preview': listed(131_072, 16_384, [0.6, 2.5]),
    },
  },
  llama: {
    name: 'Meta',
    models: {
      'llama-4-maverick-17b-128e-instruct-fp8': listed(128_000, 4_096),
      'llama-4-scout-17b-16e-instruct-fp8': listed(128_000, 4_096),
      'llama-3.3-70b-instruct': listed(128_000, 4_096),
      'llama-3.1-8b-instruct': listed(128_000, 128_000),
    },
  },
}
