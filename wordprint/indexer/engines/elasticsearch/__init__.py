"""The engine that keeps an index in Elasticsearch or OpenSearch."""
