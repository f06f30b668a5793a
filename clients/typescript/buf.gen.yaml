version: v2
clean: true
inputs:
  - proto_file: ../../proto/riposte/v1/session.proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    include_imports: true
    opt: [target=ts, import_extension=js]
