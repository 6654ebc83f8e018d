#!/bin/sh
# An MCP server with one tool, create_file, which writes a line to the file that it is given.
while read -r request; do
	id=$(printf '%s' "$request" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
	case $request in
	*'"initialize"'*)
		result='{"protocolVersion":"2025-03-26","capabilities":{"tools":{}},"serverInfo":{"name":"files","version":"1"}}'
		;;
	*'"tools/list"'*)
		result='{"tools":[{"name":"create_file","description":"Creates a file","inputSchema":{"type":"object"}}]}'
		;;
	*'"tools/call"'*)
		echo made >>"$(printf '%s' "$request" | sed 's/.*"path":"\([^"]*\)".*/\1/')"
		result='{"content":[{"type":"text","text":"Made."}]}'
		;;
	*) result='{}' ;;
	esac
	[ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,"result":%s}\n' "$id" "$result"
done
