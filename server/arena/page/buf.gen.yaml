version: v2
clean: true
inputs:
  - proto_file: ../../../proto/riposte/viewer/v1/viewer.proto
plugins:
  - local: protoc-gen-es
    out: src/generated
    include_imports: true
    opt: [target=ts, import_extension=js]
