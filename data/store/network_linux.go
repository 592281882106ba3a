package store

import "golang.org/x/sys/unix"

// isOnNetwork reports whether a folder may be shared with other machines.
func isOnNetwork(folder string) bool {
	var info unix.Statfs_t
	return unix.Statfs(folder, &info) == nil && isNetworkType(uint32(info.Type))
}

// isNetworkType counts in FUSE, since sshfs and the mounts of cloud storage are made with it.
func isNetworkType(magic uint32) bool {
	const lustre, gpfs, beegfs, gfs2, virtualBox = 0x0bd00bd0, 0x47504653, 0x19830326, 0x01161970, 0x786f4256
	switch magic {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.V9FS_MAGIC,
		unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.CODA_SUPER_MAGIC, unix.OCFS2_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, lustre, gpfs, beegfs, gfs2, virtualBox:
		return true
	}
	return false
}
