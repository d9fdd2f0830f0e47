import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { harbour } from './harbour.ts'

await harbour().connect(new StdioServerTransport())
