import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const source = (path: string): string => join(import.meta.dirname, path)

// Node loads the kit itself, from its compile cache. Vite would transform all of it again for each test file.
const KIT = ['index.ts', 'cli/', 'files/', 'kit/', 'launcher/', 'mock-llm/', 'verify/'].map(
  (path) =>
    new RegExp(
      `^${source(path)
        .replaceAll('\\', '/')
        .replaceAll(/[^\w/]/g, '\\$&')}`,
    ),
)

const nativeKit = { server: { deps: { external: KIT } }, setupFiles: ['tests/support/set-up.ts'] }

export default defineConfig({
  resolve: {
    alias: [
      { find: /^dsh-kit$/, replacement: source('index.ts') },
      { find: /^dsh-kit\/mock-llm$/, replacement: source('mock-llm/index.ts') },
      { find: /^dsh-kit\/msw$/, replacement: source('mock-llm/msw.ts') },
      { find: /^dsh-kit\/vitest$/, replacement: source('kit/testing/vitest.ts') },
    ],
  },
  test: {
    maxWorkers: 2,
    maxConcurrency: 2,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    projects: [
      {
        extends: true,
        test: { ...nativeKit, name: 'unit', include: ['tests/**/*.unit.test.ts'], pool: 'threads', isolate: false },
      },
      {
        extends: true,
        test: {
          ...nativeKit,
          name: 'quick',
          isolate: false,
          include: ['tests/**/*.test.ts', 'examples/**/*.test.ts'],
          exclude: ['tests/release/**', '**/*.unit.test.ts', '**/fixtures/**', '**/node_modules/**'],
        },
      },
      {
        extends: true,
        test: {
          ...nativeKit,
          name: 'release',
          include: ['tests/release/**/*.test.ts'],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
})
