# Three daemons, MinIO and the shipped nginx configuration, all on loopback.

MINIO_VERSION = 2025.01.20.14.49.07
MINIO_PREFIX = $(abspath $(BUILD))/minio-$(MINIO_VERSION)
MINIO = $(MINIO_PREFIX)/bin/minio

.PHONY: test-cluster

test-cluster:
	@scripts/install-packages build run test cluster
	@$(SUBMAKE) all $(MINIO)
	MINIO=$(MINIO) $(PYTEST) tests/cluster

$(MINIO):
	$(call from_conda_forge,minio-server=$(MINIO_VERSION),$(MINIO_PREFIX))
