import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const source = (path: string): string => join(import.meta.dirname, path)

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
        test: { name: 'unit', include: ['tests/**/*.unit.test.ts'], pool: 'threads', isolate: false },
      },
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['tests/**/*.test.ts', 'examples/**/*.test.ts'],
          exclude: ['tests/release/**', '**/*.unit.test.ts', '**/fixtures/**', '**/node_modules/**'],
        },
      },
      {
        extends: true,
        test: { name: 'release', include: ['tests/release/**/*.test.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
      },
    ],
  },
})
